/* Set-up's trials when memory runs out, or the host cancels, at any point. */
#include "support/faults.h"

static fln_status set_up(const fln_asset *asset, const fln_progress *progress)
{
    fln_recipe *recipe = NULL;
    const fln_status status = api.setup->make_recipe(asset, NULL, progress, &recipe, NULL, NULL);
    ck_assert((status == FLN_OK) == (recipe != NULL));
    api.recipe->release(recipe);
    return status;
}

TEST_EACH(test_each_allocation_or_progress_report_may_end_it, 2)
{
    test_heap limit;
    fln_context *context = heap_context(&limit);
    fln_asset *asset = NULL;
    ASSERT_OK(api.asset->load(context, source_path("fixtures/dancer.glb"), NULL, NULL, &asset,
                              &test_error));
    const long loaded = limit.held;
    const bool cancels = _i == 1;
    long left = NEVER;
    for (long allowed = 0; left < 0; allowed++) {
        long reports = cancels ? allowed : NEVER;
        limit.countdown = cancels ? NEVER : allowed;
        const fln_progress progress = cancelling_progress(&reports);
        const fln_status status = set_up(asset, &progress);
        left = cancels ? reports : limit.countdown;
        ck_assert_int_eq(status, left >= 0 ? FLN_OK
                                 : cancels ? FLN_ERROR_CANCELLED
                                           : FLN_ERROR_MEMORY);
        ck_assert_int_eq(limit.held, loaded);
    }
    api.asset->release(asset);
    api.context->release(context);
}
