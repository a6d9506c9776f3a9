/* Each fault gives a clean error, and the host goes on to the same results as without it. */
#include "abi/tour.h"

#include <stdio.h>

static long faults_survived(int leg, fault_kind kind, uint32_t threads, bool without_errors)
{
    trial plain;
    trial harmed;
    trial_begin(&plain, &api, scratch_path("."), FAULT_NONE);
    trial_begin(&harmed, &api, scratch_path("."), kind);
    harmed.without_errors = without_errors;
    if (kind == FAULT_JSON_ALLOCATION) {
        trial_watch_json(&harmed);
    }
    const uint64_t digest = tour(&harmed, &tour_legs[leg], 1, threads);
    trial_leave_json();
    ck_assert_uint_eq(digest, tour(&plain, &tour_legs[leg], 1, 1));
    printf("%s: leg %d: %ld faults\n", tcase_name(), leg, harmed.faults);
    fflush(stdout);
    return harmed.faults;
}

TEST_EACH(test_each_allocation_may_fail, LEG_COUNT)
{
    ck_assert_int_gt(faults_survived(_i, FAULT_ALLOCATION, 1, false), 0);
}

TEST_EACH(test_each_allocation_may_fail_among_threads, LEG_COUNT)
{
    ck_assert_int_gt(faults_survived(_i, FAULT_ALLOCATION, 3, true), 0);
}

/* On Windows the plugin has a jansson of its own, which a host cannot reach. */
#if !defined(_WIN32)
TEST_EACH(test_each_allocation_of_jansson_may_fail, LEG_COUNT)
{
    const long faults = faults_survived(_i, FAULT_JSON_ALLOCATION, 1, false);
    ck_assert(faults > 0 || tour_legs[_i] != tour_recipe);
}
#endif

TEST_EACH(test_each_progress_call_may_cancel, LEG_COUNT)
{
    tour_leg *const leg = tour_legs[_i];
    const bool is_quick = leg == tour_context || leg == tour_model || leg == tour_recipe ||
                          leg == tour_edit || leg == tour_solver;
    ck_assert((faults_survived(_i, FAULT_CANCEL, 3, false) == 0) == is_quick);
}

TEST_EACH(test_each_bad_argument_is_refused, LEG_COUNT)
{
    ck_assert_int_gt(faults_survived(_i, FAULT_ARGUMENT, 1, false), 0);
}

TEST_EACH(test_each_bad_argument_is_refused_with_no_error_to_fill, LEG_COUNT)
{
    ck_assert_int_gt(faults_survived(_i, FAULT_ARGUMENT, 1, true), 0);
}

TEST(test_calls_that_cannot_fail_take_null)
{
    api.asset->release(NULL);
    api.bake->release(NULL);
    api.clip->release(NULL);
    api.context->release(NULL);
    api.context->blob_release(NULL);
    api.context->timers_reset(NULL);
    api.particles->release(NULL);
    api.particles->reset(NULL);
    api.particles->teleport(NULL);
    api.preview->release(NULL);
    api.recipe->release(NULL);
    api.render->release(NULL);
    api.rig->release(NULL);
    api.rigging->release(NULL);
    api.solver->release(NULL);
    api.solver->reset(NULL);
    api.solver->teleport(NULL);
    ck_assert(!api.bake->clip(NULL) && !api.bake->simulated(NULL));
    ck_assert(!*api.context->isa(NULL) && !api.context->threads(NULL));
    ck_assert(!*api.context->blob_data(NULL) && !api.context->blob_size(NULL));
    ck_assert(!api.context->timer_name(UINT32_MAX) && !api.particles->attribute(UINT32_MAX, NULL));
    ck_assert(!api.particles->effect_count(NULL) && !api.solver->bones(NULL, NULL));
}
