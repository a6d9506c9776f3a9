#include "setup/setup.h"

#include "model/added_bones.h"
#include "model/chain_roots.h"
#include "setup/garments.h"
#include "setup/plan.h"
#include "setup/spring_recipe.h"

/* A recipe with colliders keeps them. One with effects gets none, as particles would hit them. */
static bool choose_colliders(setup_plan *plan, const fln_recipe *base, fln_error *error)
{
    if (base && base->settings.colliders.count + base->settings.effects.count > 0) {
        if (!plan_recipe_colliders(plan, base, error)) {
            return false;
        }
    } else if (plan->chain_count > 0) {
        plan_colliders(plan);
    }
    return !plan->memory->failed || fail_memory(error);
}

static bool find_roots(setup_plan *plan, const fln_setup_desc *desc, fln_error *error)
{
    int32_t *roots = ARENA_NEW(plan->memory, int32_t, desc->root_count);
    if (!roots) {
        return fail_memory(error);
    }
    for (uint32_t index = 0; index < desc->root_count; index++) {
        roots[index] = rig_find(plan->rig, desc->roots[index], error);
        if (roots[index] == FLN_NONE) {
            return false;
        }
    }
    plan->roots = roots;
    plan->root_count = (uint32_t)desc->root_count;
    return true;
}

static bool ignores_springs(const fln_asset *asset, const fln_setup_desc *desc)
{
    return !asset->source || (desc->flags & FLN_SETUP_IGNORE_SPRINGS);
}

static fln_recipe *recipe_from_rig(const fln_asset *asset, const fln_setup_desc *desc,
                                   const fln_progress *progress, buffer *explanation,
                                   fln_error *error)
{
    SCRATCH_ARENA(scratch, asset->base.context);
    setup_plan plan = {.rig = asset->rig, .memory = &scratch, .finds_chains = !desc->base};
    if (!ignores_springs(asset, desc) && bodies_swing_bones(&asset->source->physics)) {
        plan.physics = &asset->source->physics;
    }
    if (!find_roots(&plan, desc, error) || !rig_survey_make(asset, &scratch, &plan.survey, error) ||
        !humanoid_find(&plan.survey, &plan.human, error) ||
        !skin_cloud_make(asset, &scratch, &plan.skin, error) || !plan_bones(&plan, error) ||
        !plan_chains(&plan, error)) {
        return NULL;
    }
    plan_rigid_chains(&plan);
    plan_families(&plan);
    setup_plan fitted;
    if (!choose_colliders(&plan, desc->base, error) ||
        !plan_trials(&plan, desc->base, progress, error) ||
        !plan_fit(&plan, &scratch, &fitted, error)) {
        return NULL;
    }
    plan_explain(&fitted, explanation);
    return plan_final_recipe(&fitted, desc->base, error);
}

/* A VRM's springs are sorted into garments by the words in their roots' names. */
static void gather_springs(draft *recipe)
{
    const json_t *chains = json_object_get(recipe->root, "chains");
    const char **names = ARENA_NEW(recipe->memory, const char *, json_array_size(chains));
    for (size_t i = 0; !recipe->memory->failed && i < json_array_size(chains); i++) {
        const char *root = json_string_value(json_object_get(json_array_get(chains, i), "root"));
        const char *named =
            garment_named(recipe->rig->names[rig_find(recipe->rig, root, &(fln_error){0})]);
        names[i] = named ? named : "other";
    }
    garments_gather(recipe, names);
}

/* Leaves `*result` NULL if the file has no springs. */
static bool recipe_from_springs(const fln_asset *asset, buffer *explanation, fln_recipe **result,
                                fln_error *error)
{
    SCRATCH_ARENA(scratch, asset->base.context);
    vrm_springs springs;
    if (!vrm_read_springs(asset->source, &scratch, &springs, error)) {
        return false;
    }
    if (springs.spring_count == 0) {
        return true;
    }
    draft recipe = draft_start(asset->rig, &scratch);
    if (spring_recipe_write(&springs, &recipe, explanation) == 0 && !scratch.failed) {
        json_decref(recipe.root);
        return true;
    }
    gather_springs(&recipe);
    *result = draft_finish(&recipe, NULL, error);
    return *result;
}

static bool is_asked_for(const fln_rig *rig, const fln_setup_desc *desc,
                         const chain_root_list *taken, int32_t bone)
{
    bool is_found = false;
    for (uint32_t index = 0; index < taken->count; index++) {
        is_found |= taken->items[index].bone == bone;
    }
    for (uint64_t index = 0; index < desc->root_count; index++) {
        is_found |= rig_find(rig, desc->roots[index], &(fln_error){0}) == bone;
    }
    return is_found;
}

/* A file's own springs say nothing of the chains that `flounce rig` gave it afterwards. */
static bool ask_for_added_chains(const fln_rig *rig, fln_setup_desc *desc, arena *memory)
{
    chain_root_list taken;
    if (!chain_roots_find(rig, desc->base, memory, &taken, NULL)) {
        return false;
    }
    const char **roots = ARENA_NEW(memory, const char *, rig->bone_count + desc->root_count);
    uint64_t count = 0;
    for (int32_t bone = 0; roots && bone < (int32_t)rig->bone_count; bone++) {
        if (bone_starts_added_chain(rig, bone) && !is_asked_for(rig, desc, &taken, bone)) {
            roots[count++] = rig_unique_name(rig, bone, memory);
        }
    }
    for (uint64_t index = 0; roots && index < desc->root_count; index++) {
        roots[count++] = desc->roots[index];
    }
    desc->roots = roots;
    desc->root_count = count;
    return !memory->failed;
}

fln_recipe *setup_make_recipe(const fln_asset *asset, const fln_setup_desc *desc,
                              const fln_progress *progress, buffer *explanation, fln_error *error)
{
    fln_recipe *springs = NULL;
    if (!progress_report(progress, "set-up", 0, error) ||
        (!desc->base && !ignores_springs(asset, desc) &&
         !recipe_from_springs(asset, explanation, &springs, error))) {
        return NULL;
    }
    fln_setup_desc rest = *desc;
    rest.base = springs ? springs : desc->base;
    SCRATCH_ARENA(scratch, asset->base.context);
    if (springs && !ask_for_added_chains(asset->rig, &rest, &scratch)) {
        object_release(springs);
        fail_memory(error);
        return NULL;
    }
    if (springs && rest.root_count == 0) {
        return springs;
    }
    fln_recipe *result = recipe_from_rig(asset, &rest, progress, explanation, error);
    object_release(springs);
    return result;
}
