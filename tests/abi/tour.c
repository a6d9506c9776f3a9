#include "abi/tour.h"

tour_leg *const tour_legs[LEG_COUNT] = {
    tour_context, tour_model,  tour_recipe,  tour_edit,    tour_setup,
    tour_solver,  tour_bake,   tour_fit,     tour_files,   tour_particles,
    tour_caches,  tour_render, tour_preview, tour_rigging, tour_props,
};

uint64_t tour(trial *run, tour_leg *const *legs, int count, uint32_t threads)
{
    /* Faults are injected into the scene's creation only for the first leg, to save time. */
    const fault_kind kind = run->kind;
    run->kind = legs[0] == tour_context ? kind : FAULT_NONE;
    const test_scene scene = test_scene_create(run, threads);
    run->kind = kind;
    for (int i = 0; i < count; i++) {
        legs[i](run, &scene);
    }
    test_scene_release(run, &scene);
    ck_assert_int_eq(run->heap.held, 0);
    return run->digest;
}

uint64_t plain_tour(uint32_t threads)
{
    trial run;
    trial_begin(&run, &api, scratch_path("."), FAULT_NONE);
    return tour(&run, tour_legs, LEG_COUNT, threads);
}
