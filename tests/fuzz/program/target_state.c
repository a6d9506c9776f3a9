/* An input lists the bits to flip in a sound state, so that inputs outlive a change of layout. */
#include "fuzz.h"

#include "jiggle/solver.h"

#include <string.h>

static const char RECIPE[] =
    "{\"chains\": [{\"root\": \"Tail\", \"tip_length\": 0.1, \"limit_angle\": 40},"
    "              {\"root\": \"Hair\", \"model\": \"vrm\"}],"
    " \"colliders\": [{\"shape\": \"sphere\", \"bone\": \"Hips\", \"friction\": 0.5}],"
    " \"wind\": {\"velocity\": [1, 0, 0], \"gust\": 1, \"sway\": 1}}";

static fln_solver *solver;
static fln_blob *sound_state;

static void save_sound_state(void)
{
    fln_recipe *recipe = NULL;
    EXPECT(accepted(
        api.recipe->parse(fuzz_context, RECIPE, strlen(RECIPE), NULL, &recipe, &fuzz_error)));
    EXPECT(accepted(api.solver->create(character()->rig, recipe, &solver, &fuzz_error)));
    play_solver(solver, character());
    EXPECT(accepted(api.solver->save_state(solver, &sound_state, &fuzz_error)));
    api.recipe->release(recipe);
}

static void try_state(const char *state, size_t size)
{
    if (accepted(api.solver->load_state(solver, state, size, &fuzz_error))) {
        play_solver(solver, character());
    }
}

void fuzz_state(const char *bytes, size_t size)
{
    if (!solver) {
        save_sound_state();
    }
    try_state(bytes, size);
    SCRATCH_ARENA(scratch, fuzz_context);
    char *state = arena_copy(&scratch, sound_state->data, sound_state->size, 1);
    for (size_t i = 0; i < size && i < sound_state->size; i++) {
        state[i] ^= bytes[i];
    }
    solver_seal_state(state, sound_state->size);
    try_state(state, sound_state->size);
}
