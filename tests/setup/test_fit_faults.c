/* A fit that fails or is cancelled in the middle of its search leaves nothing behind. */
#include "support/faults.h"

#include "model/transform.h"

typedef struct fit_input {
    fln_baked *baked;
    fln_recipe *start;
} fit_input;

static fln_recipe *parse(fln_context *context, const char *text)
{
    fln_recipe *recipe = NULL;
    ASSERT_OK(api.recipe->parse(context, text, strlen(text), NULL, &recipe, &test_error));
    return recipe;
}

/* A hand jerks a chain of two bones aside. */
static fit_input jerked_chain(fln_context *context)
{
    fln_transform rest[] = {TRANSFORM_IDENTITY, TRANSFORM_IDENTITY, TRANSFORM_IDENTITY};
    rest[1].translation[1] = rest[2].translation[1] = -0.2F;
    const fln_rig_desc bones = {
        sizeof bones,          3,   "rig", (const char *[]){"hand", "link", "tip"},
        (int32_t[]){-1, 0, 1}, rest};
    const fln_track jerk = {
        sizeof jerk, 0, FLN_CHANNEL_TRANSLATION, FLN_INTERPOLATION_LINEAR,
        3,           2, (double[]){0, 0.1},      (float[]){0, 0, 0, 0.1F, 0, 0}};
    const fln_clip_desc motion = {sizeof motion, 1, "Jerk", &jerk, 0.3};
    fln_rig *rig = NULL;
    fln_clip *clip = NULL;
    ASSERT_OK(api.rig->create(context, &bones, &rig, &test_error));
    ASSERT_OK(api.clip->create(rig, &motion, &clip, &test_error));
    fln_recipe *typed = parse(context, "{\"chains\": [{\"root\": \"link\", \"damping\": 0.3}]}");
    fit_input input = {.start = parse(context, "{\"chains\": [{\"root\": \"link\"}]}")};
    ASSERT_OK(api.bake->bake((const fln_clip *[]){clip}, 1, typed, NULL, NULL, &input.baked,
                             &test_error));
    api.recipe->release(typed);
    api.clip->release(clip);
    api.rig->release(rig);
    return input;
}

static fln_status fit_and_release(const fit_input *input, const fln_progress *progress)
{
    const fln_clip *clip = api.bake->clip(input->baked);
    fln_recipe *fitted = NULL;
    fln_blob *report = NULL;
    const fln_status status =
        api.fit->fit(&clip, 1, input->start, NULL, progress, &fitted, &report, NULL);
    ck_assert((status == FLN_OK) == (fitted != NULL) && !fitted == !report);
    api.context->blob_release(report);
    api.recipe->release(fitted);
    return status;
}

TEST_EACH(test_a_failed_allocation_or_a_cancel_may_come_at_any_time, 2)
{
    test_heap limit;
    fln_context *context = heap_context(&limit);
    const fit_input input = jerked_chain(context);
    ck_assert_int_eq(fit_and_release(&input, NULL), FLN_OK);
    const long held = limit.held;
    bool has_failed = true;
    for (long allowed = 0; has_failed; allowed += 1 + allowed / 8) {
        long countdown = _i ? allowed : NEVER;
        const fln_progress progress = cancelling_progress(&countdown);
        limit.countdown = _i ? NEVER : allowed;
        const fln_status status = fit_and_release(&input, &progress);
        has_failed = (_i ? countdown : limit.countdown) < 0;
        ck_assert_int_eq(status, !has_failed ? FLN_OK
                                 : _i        ? FLN_ERROR_CANCELLED
                                             : FLN_ERROR_MEMORY);
        ck_assert_int_eq(limit.held, held);
    }
    api.recipe->release(input.start);
    api.bake->release(input.baked);
    api.context->release(context);
}
