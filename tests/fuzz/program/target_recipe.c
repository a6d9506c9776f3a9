#include "fuzz.h"

#include "recipe/recipe.h"

#include <math.h>
#include <string.h>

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

/* What is saved reads back as the same settings, and with the same comments in the same places. */
static void expect_comments_to_stay(const fln_recipe *recipe)
{
    fln_blob *text = NULL;
    fln_recipe *again = NULL;
    if (accepted(api.edit->to_text(recipe, &text, &fuzz_error))) {
        EXPECT(accepted(api.recipe->parse(fuzz_context, text->data, text->size, NULL, &again,
                                          &fuzz_error)) ||
               fuzz_error.code == FLN_ERROR_MEMORY);
    }
    fln_blob *text_again = NULL;
    if (again && accepted(api.edit->to_text(again, &text_again, &fuzz_error))) {
        EXPECT(strcmp(text->data, text_again->data) == 0);
    }
    api.recipe->release(again);
    api.context->blob_release(text);
    api.context->blob_release(text_again);
}

static void try_removing(const fln_recipe *recipe)
{
    static const char *const lists[] = {"chains", "colliders", "links", "effects"};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        fln_recipe *edited = NULL;
        accepted(api.edit->remove(recipe, character()->rig, lists[i], (uint32_t[]){0}, 1, &edited,
                                  &fuzz_error));
        api.recipe->release(edited);
    }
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
        expect_comments_to_stay(recipe);
        try_removing(recipe);
        try_chains(recipe);
        try_effects(recipe);
    }
    api.recipe->release(recipe);
}
