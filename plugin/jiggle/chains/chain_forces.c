/* Sums a chain's `forces` for each of its points. */
#include "jiggle/chains/chains.h"

#include "model/transform.h"

#include <stdio.h>
#include <string.h>

typedef struct force_binder {
    const fln_rig *rig;
    const fln_recipe *recipe;
    chain_set *set;
    fln_error *error;
} force_binder;

static bool flag_listed(const force_binder *work, const bound_chain *chain,
                        const chain_force_settings *force, bool is_pushed, bool *flags)
{
    const name_list *names = is_pushed ? &force->bones : &force->ignore_bones;
    for (uint32_t i = 0; i < names->count; i++) {
        char key[32];
        snprintf(key, sizeof key, "%s/%u", is_pushed ? "bones" : "ignore_bones", i);
        int32_t point = FLN_NONE;
        if (!chain_find_point(work->rig, work->set, chain, names->items[i], &point, work->error)) {
            return recipe_blame(work->recipe, &force->place, key, work->error);
        }
        if (point != FLN_NONE) {
            flags[(uint32_t)point - chain->first_point] = is_pushed;
        }
    }
    return true;
}

void chain_sum_forces(const fln_rig *rig, const bound_chain *chain, const chain_point *points)
{
    for (uint32_t i = 1; chain->forces && i < chain->point_count; i++) {
        const chain_point *point = &points[chain->first_point + i];
        const bool *is_pushed = chain->is_pushed + ((uint32_t)point->parent - chain->first_point);
        chain->forces[i] = (point_forces){0};
        for (size_t index = 0; index < chain->settings->forces.count; index++) {
            const chain_force_settings *force = &chain->settings->forces.items[index];
            if (is_pushed[index * chain->point_count]) {
                glm_vec3_muladds((float *)force->acceleration,
                                 curved_at(&force->amount, point->rate),
                                 chain->forces[i].in_space[force->space]);
            }
        }
        chain_mirror_vector(rig, chain, points[point->parent].bone,
                            chain->forces[i].in_space[CHAIN_SPACE_BONE]);
        if (chain->side_axis != FLN_NONE) {
            chain->forces[i].in_space[CHAIN_SPACE_COMPONENT][chain->side_axis] *= -1;
        }
    }
}

bool chain_forces_bind(const fln_rig *rig, const fln_recipe *recipe, arena *memory, chain_set *set,
                       fln_error *error)
{
    const force_binder work = {rig, recipe, set, error};
    for (bound_chain *chain = set->chains; chain < set->chains + set->chain_count; chain++) {
        const chain_settings *settings = chain->settings;
        if (settings->model != MODEL_POSE || settings->forces.count == 0) {
            continue;
        }
        chain->forces = ARENA_NEW(memory, point_forces, chain->point_count);
        chain->is_pushed = arena_allocate(memory, settings->forces.count, chain->point_count);
        if (memory->failed) {
            return fail_memory(error);
        }
        for (size_t i = 0; i < settings->forces.count; i++) {
            const chain_force_settings *force = &settings->forces.items[i];
            bool *flags = chain->is_pushed + i * chain->point_count;
            memset(flags, force->bones.count == 0, chain->point_count);
            if (!flag_listed(&work, chain, force, true, flags) ||
                !flag_listed(&work, chain, force, false, flags)) {
                return false;
            }
        }
        chain_sum_forces(rig, chain, set->points);
    }
    return true;
}
