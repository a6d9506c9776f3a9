/* A bake that is cancelled, starved of memory or misused leaves nothing behind. */
#include "bake/hanging_chain.h"

#include <stdlib.h>

static const char everything[] =
    RECIPE("", ", \"colliders\": [{\"shape\": \"sphere\", \"offset\": [0.05, 0.7, 0]}]"
               ", \"bake\": {\"reduce\": 0.001, \"cuts\": [0.2]}"
               ", \"clips\": [{\"name\": \"Second\", \"set\": {\"/bake/start_from\": \"First\"}}]");

static struct {
    long until_failure; /* negative: none is due */
    long live_blocks;
} heap = {-1};

static void *allocate(void *user, uint64_t bytes)
{
    (void)user;
    if (heap.until_failure-- == 0) {
        return NULL;
    }
    heap.live_blocks++;
    return aligned_alloc(64, (bytes + 63) / 64 * 64);
}

static void deallocate(void *user, void *block)
{
    (void)user;
    heap.live_blocks--;
    free(block);
}

static int32_t cancel_in_turn(void *user, const char *stage, double fraction)
{
    (void)stage;
    ck_assert(fraction >= 0 && fraction <= 1);
    return (*(long *)user)-- == 0;
}

TEST_EACH(test_each_allocation_may_fail_and_each_progress_call_cancel, 2)
{
    const fln_context_desc desc = {sizeof desc, 1, .allocate = allocate, .deallocate = deallocate};
    api.context->release(test_context);
    ASSERT_OK(api.context->create(&desc, &test_context, &test_error));
    const fln_clip *clips[] = {keyed_clip("First", sway, 15, 30, FLN_INTERPOLATION_LINEAR),
                               keyed_clip("Second", sway, 200, 30, FLN_INTERPOLATION_LINEAR)};
    fln_recipe *recipe = test_recipe(everything);
    const long before = heap.live_blocks;
    long calls_left = -1;
    long *countdown = _i ? &calls_left : &heap.until_failure;
    long turn = 0;
    fln_baked *baked[2];
    for (;; turn++) {
        *countdown = turn;
        const fln_status status = api.bake->bake(
            clips, 2, recipe, &(fln_bake_desc){sizeof(fln_bake_desc), FLN_BAKE_REPORT},
            &(fln_progress){cancel_in_turn, &calls_left}, baked, &test_error);
        if (*countdown >= 0) {
            ASSERT_OK(status);
            break;
        }
        ck_assert_int_eq(status, _i ? FLN_ERROR_CANCELLED : FLN_ERROR_MEMORY);
        ck_assert(!baked[0] && !baked[1]);
        ck_assert_int_eq(heap.live_blocks, before);
    }
    ck_assert_int_gt(turn, 10);
    api.bake->release(baked[0]);
    api.bake->release(baked[1]);
    ck_assert_int_eq(heap.live_blocks, before);
    api.recipe->release(recipe);
}

TEST(test_a_long_warm_up_can_be_cancelled)
{
    const fln_clip *clip = clip_at_30(sway, 5);
    fln_recipe *recipe = test_recipe(RECIPE("", ", \"bake\": {\"warm_up\": 600}"));
    long calls_left = 50;
    fln_baked *baked;
    ASSERT_FAILS(api.bake->bake(&clip, 1, recipe, NULL,
                                &(fln_progress){cancel_in_turn, &calls_left}, &baked, &test_error),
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
    ASSERT_FAILS(api.bake->bake(clips, 1, recipe, &(fln_bake_desc){sizeof(fln_bake_desc), 2}, NULL,
                                baked, &test_error),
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
