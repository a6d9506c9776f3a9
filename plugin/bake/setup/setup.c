#include "bake/setup/setup.h"

#include "bake/setup/plan.h"
#include "bake/setup/spring_recipe.h"

static fln_recipe *finish_draft(const fln_asset *asset, draft *recipe, fln_error *error)
{
    if (recipe->memory->failed) {
        json_decref(recipe->root);
        recipe->root = NULL;
    }
    return recipe_from_json(asset->base.context, recipe->root, "automatic set-up", error);
}

static fln_recipe *recipe_of_plan(const setup_plan *plan, fln_error *error)
{
    draft recipe = draft_start(plan->rig, plan->memory);
    plan_write(plan, &recipe);
    return finish_draft(plan->survey.asset, &recipe, error);
}

/* The solver itself says where a recipe's bones and links lie, so the chains are bound once
 * before they have colliders. */
static bool add_colliders(setup_plan *plan, fln_error *error)
{
    fln_recipe *bare = recipe_of_plan(plan, error);
    chain_set bound;
    const bool is_bound = bare && chains_bind(plan->rig, bare, plan->memory, &bound, error);
    if (is_bound) {
        plan_colliders(plan);
        plan_contacts(plan, &bound);
    }
    object_release(bare);
    return is_bound;
}

static fln_recipe *recipe_from_rig(const fln_asset *asset, arena *memory,
                                   const fln_progress *progress, buffer *explanation,
                                   fln_error *error)
{
    setup_plan plan = {.rig = asset->rig, .memory = memory};
    if (!rig_survey_make(asset, memory, &plan.survey, error) ||
        !humanoid_find(&plan.survey, &plan.human, error) ||
        !skin_cloud_make(asset, memory, &plan.skin, error) || !plan_bones(&plan, error) ||
        !plan_chains(&plan, error) || !progress_report(progress, "set-up", 0.5, error)) {
        return NULL;
    }
    plan_links(&plan);
    if (plan.chain_count > 0 && !add_colliders(&plan, error)) {
        return NULL;
    }
    plan_explain(&plan, explanation);
    return recipe_of_plan(&plan, error);
}

fln_recipe *setup_make_recipe(const fln_asset *asset, const fln_setup_desc *desc,
                              const fln_progress *progress, buffer *explanation, fln_error *error)
{
    SCRATCH_ARENA(scratch, asset->base.context);
    const source_file *source = desc->flags & FLN_SETUP_IGNORE_SPRINGS ? NULL : asset->source;
    vrm_springs springs;
    if (!progress_report(progress, "set-up", 0, error) ||
        !vrm_read_springs(source, &scratch, &springs, error)) {
        return NULL;
    }
    if (springs.spring_count > 0) {
        draft recipe = draft_start(asset->rig, &scratch);
        if (spring_recipe_write(&springs, &recipe, explanation) > 0) {
            return finish_draft(asset, &recipe, error);
        }
        json_decref(recipe.root);
    }
    return recipe_from_rig(asset, &scratch, progress, explanation, error);
}
