/* The fault tour: a host that calls every ABI function that can fail, on a small character. A leg
 * is one part of the tour, for one interface or a few. */
#pragma once

#include "abi/trial.h"

enum { BONE_COUNT = 8, VERTEX_COUNT = 4 };

/* What the legs of a tour share. All of it is immutable, so many threads may use one. */
typedef struct test_scene {
    fln_context *context;
    fln_rig *rig;
    fln_clip *clip;
    fln_asset *asset;
    fln_recipe *recipe;
} test_scene;

/* Creates a context on the trial's heap, and the other objects in it. */
test_scene test_scene_create(trial *run, uint32_t threads);
void test_scene_release(const trial *run, const test_scene *scene);

/* A frame with a collider. It lasts until this thread asks for another. */
const fln_frame *spoilable_frame(trial *run);

typedef void tour_leg(trial *run, const test_scene *scene);
tour_leg tour_context, tour_model, tour_recipe, tour_edit, tour_setup, tour_solver, tour_bake,
    tour_fit, tour_files, tour_particles, tour_caches, tour_render, tour_preview, tour_rigging,
    tour_props;

enum { LEG_COUNT = 15 };
extern tour_leg *const tour_legs[LEG_COUNT];

/* Gathers a test scene, takes it through `count` legs, releases it and checks that no block is
 * left. Returns the trial's digest. */
uint64_t tour(trial *run, tour_leg *const *legs, int count, uint32_t threads);

/* The digest of the whole tour with no fault, in the test's own folder. */
uint64_t plain_tour(uint32_t threads);
