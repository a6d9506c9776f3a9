/* A bake that is cancelled, starved of memory or misused leaves nothing behind. */
#include "bake/hanging_chain.h"
#include "support/faults.h"

static const char everything[] =
    RECIPE("", ", \"colliders\": [{\"shape\": \"sphere\", \"offset\": [0.05, 0.7, 0]}]"
               ", \"bake\": {\"reduce\": 0.001, \"cuts\": [0.2], \"range\": [1, 999]}"
               ", \"clips\": [{\"name\": \"Second\", \"set\": {\"/bake/start_from\": \"First\"}}]");

TEST_EACH(test_each_allocation_may_fail_and_each_progress_call_cancel, 2)
{
    static test_heap heap;
    api.context->release(test_context);
    test_context = heap_context(&heap);
    const fln_clip *clips[] = {keyed_clip("First", sway, 15, 30, FLN_INTERPOLATION_LINEAR),
                               keyed_clip("Second", sway, 200, 30, FLN_INTERPOLATION_LINEAR)};
    fln_recipe *recipe = test_recipe(everything);
    const long before = heap.held;
    long calls_left = NEVER;
    const fln_progress progress = cancelling_progress(&calls_left);
    long turn = 0;
    fln_baked *baked[2];
    for (;; turn++) {
        calls_left = _i ? turn : NEVER;
        heap.countdown = _i ? NEVER : turn;
        const fln_status status = api.bake->bake(
            clips, 2, recipe, &(fln_bake_desc){sizeof(fln_bake_desc), FLN_BAKE_REPORT}, &progress,
            baked, &test_error);
        if (calls_left >= 0 || heap.countdown >= 0) {
            ASSERT_OK(status);
            break;
        }
        ck_assert_int_eq(status, _i ? FLN_ERROR_CANCELLED : FLN_ERROR_MEMORY);
        ck_assert(!baked[0] && !baked[1]);
        ck_assert_int_eq(heap.held, before);
    }
    ck_assert_int_gt(turn, 10);
    api.bake->release(baked[0]);
    api.bake->release(baked[1]);
    ck_assert_int_eq(heap.held, before);
    api.recipe->release(recipe);
}

TEST_EACH(test_a_long_warm_up_or_lead_in_can_be_cancelled, 2)
{
    static const char *const starts[] = {RECIPE("", ", \"bake\": {\"warm_up\": 600}"),
                                         RECIPE("", ", \"bake\": {\"lead_in\": 60}")};
    const fln_clip *clip = clip_at_30(sway, 5);
    fln_recipe *recipe = test_recipe(starts[_i]);
    long calls_left = 10;
    fln_baked *baked;
    const fln_progress progress = cancelling_progress(&calls_left);
    ASSERT_FAILS(api.bake->bake(&clip, 1, recipe, NULL, &progress, &baked, &test_error),
                 FLN_ERROR_CANCELLED, "cancelled");
    api.recipe->release(recipe);
}

TEST(test_bad_arguments_are_refused)
{
    const fln_clip *clips[] = {clip_at_30(sway, 5), NULL};
    fln_recipe *recipe = test_recipe(RECIPE("", ""));
    fln_baked *baked[2];
    fln_blob *report = NULL;
    ASSERT_FAILS(api.bake->bake(clips, 2, recipe, NULL, NULL, baked, &test_error),
                 FLN_ERROR_ARGUMENT, "item 1");
    ASSERT_FAILS(api.bake->bake(clips, 1, NULL, NULL, NULL, baked, &test_error), FLN_ERROR_ARGUMENT,
                 "recipe");
    ASSERT_FAILS(api.bake->bake(clips, 1, recipe, &(fln_bake_desc){sizeof(fln_bake_desc), 1U << 31},
                                NULL, baked, &test_error),
                 FLN_ERROR_ARGUMENT, "flags");
    ASSERT_OK(api.bake->bake(NULL, 0, recipe, NULL, NULL, NULL, &test_error));
    ASSERT_OK(api.bake->bake(clips, 1, recipe, NULL, NULL, baked, &test_error));
    ASSERT_FAILS(api.bake->report((const fln_baked *const *)baked, 1, &report, &test_error),
                 FLN_ERROR_ARGUMENT, "FLN_BAKE_REPORT");
    ASSERT_FAILS(
        api.bake->write(NULL, (const fln_baked *const *)baked, 1, "x.glb", NULL, &test_error),
        FLN_ERROR_ARGUMENT, "asset");
    api.bake->release(baked[0]);
    api.recipe->release(recipe);
}
