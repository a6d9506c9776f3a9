/* A chain set as its keyed settings make it at one time. */
#include "jiggle/chains/chains.h"

#include "recipe/keys.h"

#include <math.h>

static void copy_chain(const chain_set *copy, bound_chain *chain, arena *memory)
{
    const chain_settings *original = chain->settings;
    chain->settings = keys_copy(&chain_group, original, memory);
    chain->forces = ARENA_COPY(memory, chain->forces, chain->point_count);
    for (uint32_t i = 0; !memory->failed && i < chain->point_count; i++) {
        chain_point *point = &copy->points[chain->first_point + i];
        if (point->joint) {
            point->joint = chain->settings->joints.items + (point->joint - original->joints.items);
        }
    }
}

chain_set *chains_copy(const chain_set *set, arena *memory)
{
    chain_set *copy = ARENA_COPY(memory, set, 1);
    if (!copy || !set->has_keys) {
        return copy;
    }
    copy->chains = ARENA_COPY(memory, set->chains, set->chain_count);
    copy->points = ARENA_COPY(memory, set->points, set->point_count);
    copy->colliders.items = ARENA_COPY(memory, set->colliders.items, set->colliders.count);
    for (uint32_t i = 0; !memory->failed && i < set->chain_count; i++) {
        if (copy->chains[i].has_keys) {
            copy_chain(copy, &copy->chains[i], memory);
        }
    }
    return memory->failed ? NULL : copy;
}

void chains_seek(const chain_set *copy, const fln_rig *rig, double time)
{
    if (!copy->has_keys) {
        return;
    }
    for (bound_chain *chain = copy->chains; chain < copy->chains + copy->chain_count; chain++) {
        /* The first time, the lanes may hold values of no one time. */
        chain->has_changed =
            chain->has_keys && (keys_seek(&chain_group, (chain_settings *)chain->settings, time) ||
                                isinf(chain->time));
        chain->time = time;
        if (chain->has_changed) {
            chain_size_points(rig, chain, copy->points);
            chain_sum_forces(rig, chain, copy->points);
        }
    }
    for (uint32_t i = 0; i < copy->colliders.count; i++) {
        collider_seek(&copy->colliders.items[i], rig, time);
    }
}

float chain_weight_at(const bound_chain *chain, const chain_point *point, double time)
{
    const chain_settings *settings = chain->settings;
    curved weight = settings->weight;
    weight.value = keyed_number(settings, &settings->weight.value, time);
    return curved_at(&weight, point->rate) * curve_at(&settings->over_time.weight, (float)time);
}

bool chain_has_weights(const chain_set *set, const bound_chain *chain)
{
    const chain_settings *settings = chain->settings;
    bool has_weights =
        keys_of(settings, &settings->weight) || !curve_is_one(&settings->over_time.weight);
    for (uint32_t i = 0; i < chain->point_count; i++) {
        has_weights |= set->points[chain->first_point + i].weight < 1;
    }
    return has_weights;
}
