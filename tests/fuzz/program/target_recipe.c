#include "fuzz.h"

#include "recipe/recipe.h"

#include <math.h>

#define LONGEST_START_SECONDS 0.25

static void expect_round_trip(const fln_recipe *recipe)
{
    fln_blob *json = NULL;
    fln_recipe *again = NULL;
    if (accepted(api.recipe->to_json(recipe, &json, &fuzz_error))) {
        EXPECT(accepted(api.recipe->parse(fuzz_context, json->data, json->size, NULL, &again,
                                          &fuzz_error)) ||
               fuzz_error.code == FLN_ERROR_MEMORY);
    }
    api.recipe->release(again);
    api.context->blob_release(json);
}

static void try_chains(const fln_recipe *recipe)
{
    fln_solver *solver = NULL;
    if (accepted(api.solver->create(character()->rig, recipe, &solver, &fuzz_error))) {
        play_solver(solver, character());
    }
    const bake_settings *bake = &recipe->settings.bake;
    if (solver && bake->warm_up + fmax(bake->lead_in, 0) <= LONGEST_START_SECONDS) {
        bake_first_clip(character(), recipe, NULL);
    }
    api.solver->release(solver);
}

static void try_effects(const fln_recipe *recipe)
{
    const fln_particles_desc desc = {.size = sizeof desc, .recipe = recipe, .asset = character()};
    fln_particles *particles = NULL;
    if (accepted(api.particles->create(&desc, impatient(40), &particles, &fuzz_error))) {
        accepted(api.particles->seek(particles, 0.05, impatient(40), &fuzz_error));
    }
    api.particles->release(particles);
}

void fuzz_recipe(const char *bytes, size_t size)
{
    fln_recipe *recipe = NULL;
    if (accepted(api.recipe->parse(fuzz_context, bytes, size, "recipe", &recipe, &fuzz_error))) {
        expect_round_trip(recipe);
        try_chains(recipe);
        try_effects(recipe);
    }
    api.recipe->release(recipe);
}
