/* Sums a chain's `forces` for each of its points. */
#include "jiggle/chains/chains.h"

#include "model/transform.h"

#include <stdio.h>
#include <string.h>

typedef struct force_binder {
    const fln_rig *rig;
    const fln_recipe *recipe;
    chain_set *set;
    bool *is_pushed; /* for each point, whether the force acts on the bones that start at it */
    fln_error *error;
} force_binder;

static bool flag_listed(const force_binder *work, const bound_chain *chain,
                        const chain_force_settings *force, bool is_pushed)
{
    const name_list *names = is_pushed ? &force->bones : &force->ignore_bones;
    for (uint32_t i = 0; i < names->count; i++) {
        char key[32];
        snprintf(key, sizeof key, "%s/%u", is_pushed ? "bones" : "ignore_bones", i);
        const int32_t bone = rig_find(work->rig, names->items[i], work->error);
        if (bone == FLN_NONE) {
            return recipe_blame(work->recipe, &force->place, key, work->error);
        }
        const int32_t point = work->set->bone_points[bone];
        if (point == FLN_NONE || &work->set->chains[work->set->points[point].chain] != chain) {
            return recipe_fail(work->recipe, &force->place, key, work->error,
                               "\"%s\" is not in the chain of \"%s\"; name the root or a bone "
                               "below it that is not excluded",
                               names->items[i], chain->settings->root);
        }
        work->is_pushed[point] = is_pushed;
    }
    return true;
}

static bool add_force(const force_binder *work, const bound_chain *chain,
                      const chain_force_settings *force)
{
    memset(work->is_pushed + chain->first_point, force->bones.count == 0, chain->point_count);
    if (!flag_listed(work, chain, force, true) || !flag_listed(work, chain, force, false)) {
        return false;
    }
    for (uint32_t i = 1; i < chain->point_count; i++) {
        const chain_point *point = &work->set->points[chain->first_point + i];
        if (work->is_pushed[point->parent]) {
            glm_vec3_muladds((float *)force->acceleration, curved_at(&force->amount, point->rate),
                             chain->forces[i].in_space[force->space]);
        }
    }
    return true;
}

bool chain_forces_bind(const fln_rig *rig, const fln_recipe *recipe, arena *memory, chain_set *set,
                       fln_error *error)
{
    SCRATCH_ARENA(scratch, memory->context);
    const force_binder work = {rig, recipe, set, ARENA_NEW(&scratch, bool, set->point_count),
                               error};
    if (!work.is_pushed) {
        return fail_memory(error);
    }
    for (bound_chain *chain = set->chains; chain < set->chains + set->chain_count; chain++) {
        const chain_settings *settings = chain->settings;
        if (settings->model != MODEL_POSE || settings->forces.count == 0) {
            continue;
        }
        chain->forces = ARENA_NEW(memory, point_forces, chain->point_count);
        if (!chain->forces) {
            return fail_memory(error);
        }
        for (uint32_t i = 0; i < settings->forces.count; i++) {
            if (!add_force(&work, chain, &settings->forces.items[i])) {
                return false;
            }
        }
    }
    return true;
}
