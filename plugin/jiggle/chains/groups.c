#include "jiggle/chains/groups.h"

#include "model/transform.h"

#include <stdlib.h>

/* Enough to keep the widest lanes busy, and few enough to stay in the cache. */
enum { CHAINS_IN_A_GROUP = 32 };

typedef struct chain_rank {
    uint32_t chain;
    uint32_t island; /* the same for all chains that links or contacts join */
    uint32_t model;
    uint32_t wave;
    bool is_carrier; /* something that other chains read rides on it */
} chain_rank;

typedef struct planner {
    const fln_rig *rig;
    const chain_set *set;
    arena *memory;
    chain_rank *ranks; /* for each chain */
    int32_t *owners;   /* for each bone, the chain that it is in or hangs below, or FLN_NONE */
    uint32_t *slots;   /* for each bone, in the group being planned */
    body_bone *body;
    uint32_t *link_slots;
} planner;

static uint32_t island_of(chain_rank *ranks, uint32_t chain)
{
    while (ranks[chain].island != chain) {
        chain = ranks[chain].island = ranks[ranks[chain].island].island;
    }
    return chain;
}

static void join_islands(chain_rank *ranks, uint32_t first, uint32_t second)
{
    const uint32_t one = island_of(ranks, first);
    const uint32_t other = island_of(ranks, second);
    ranks[one > other ? one : other].island = one > other ? other : one;
}

static void find_islands(const planner *work)
{
    const chain_set *set = work->set;
    for (uint32_t i = 0; i < set->chain_count; i++) {
        work->ranks[i] = (chain_rank){i, i, set->chains[i].settings->model};
    }
    for (uint32_t i = 0; i < set->link_count; i++) {
        const uint32_t *points = set->links[i].points;
        join_islands(work->ranks, set->points[points[0]].chain, set->points[points[1]].chain);
    }
    for (uint32_t i = 0; i < set->pair_count; i++) {
        join_islands(work->ranks, set->pairs[i].chains[0], set->pairs[i].chains[1]);
    }
    for (uint32_t i = 0; i < set->chain_count; i++) {
        work->ranks[i].island = island_of(work->ranks, i);
    }
}

static int32_t anchor_of(const planner *work, const bound_chain *chain)
{
    return work->rig->parents[work->set->points[chain->first_point].bone];
}

static void find_nesting(const planner *work)
{
    for (uint32_t bone = 0; bone < work->rig->bone_count; bone++) {
        const int32_t parent = work->rig->parents[bone];
        const int32_t above = parent == FLN_NONE ? FLN_NONE : work->owners[parent];
        const int32_t point = work->set->bone_points[bone];
        work->owners[bone] = point == FLN_NONE ? above : (int32_t)work->set->points[point].chain;
        if (above != FLN_NONE && above != work->owners[bone]) {
            work->ranks[work->owners[bone]].wave = work->ranks[above].wave + 1;
        }
    }
}

static void mark_carriers(const planner *work, int32_t bone)
{
    while (bone != FLN_NONE && work->owners[bone] != FLN_NONE &&
           !work->ranks[work->owners[bone]].is_carrier) {
        work->ranks[work->owners[bone]].is_carrier = true;
        bone = anchor_of(work, &work->set->chains[work->owners[bone]]);
    }
}

static void find_waves(const planner *work)
{
    const chain_set *set = work->set;
    find_nesting(work);
    for (uint32_t i = 0; i < set->colliders.count; i++) {
        mark_carriers(work, set->colliders.items[i].bone);
    }
    for (uint32_t i = 0; i < set->chain_count; i++) {
        for (uint32_t pin = 0; pin < set->chains[i].pin_count; pin++) {
            mark_carriers(work, set->chains[i].pins[pin].bone);
        }
    }
    for (uint32_t i = 0; i < set->link_count; i++) {
        mark_carriers(work, set->links[i].anchor);
    }
    uint32_t after_carriers = 0;
    for (uint32_t i = 0; i < set->chain_count; i++) {
        const chain_rank *rank = &work->ranks[i];
        chain_rank *island = &work->ranks[rank->island];
        island->wave = rank->wave > island->wave ? rank->wave : island->wave;
        island->is_carrier |= rank->is_carrier;
        if (island->is_carrier && island->wave >= after_carriers) {
            after_carriers = island->wave + 1;
        }
    }
    /* An island's first chain speaks for it, and so is changed last. */
    for (uint32_t i = set->chain_count; i-- > 0;) {
        const chain_rank *island = &work->ranks[work->ranks[i].island];
        work->ranks[i].wave = island->wave + (island->is_carrier ? 0 : after_carriers);
    }
}

static int compare_ranks(const void *first, const void *second)
{
    const chain_rank *a = first;
    const chain_rank *b = second;
    const int64_t differences[] = {(int64_t)a->wave - b->wave, (int64_t)a->model - b->model,
                                   (int64_t)a->island - b->island, (int64_t)a->chain - b->chain};
    size_t key = 0;
    while (key + 1 < COUNT_OF(differences) && differences[key] == 0) {
        key++;
    }
    return differences[key] < 0 ? -1 : differences[key] > 0;
}

static uint32_t group_end(const chain_rank *sorted, uint32_t first, uint32_t count)
{
    uint32_t end = first + 1;
    while (end < count && sorted[end].wave == sorted[first].wave &&
           sorted[end].model == sorted[first].model &&
           (end - first < CHAINS_IN_A_GROUP || sorted[end].island == sorted[end - 1].island)) {
        end++;
    }
    return end;
}

/* Adds the bone to the group's body, after those of its ancestors that are not there yet. */
static uint32_t slot_of(const planner *work, group_plan *group, int32_t bone)
{
    const int32_t *parents = work->rig->parents;
    for (int32_t at = bone; at != FLN_NONE && work->slots[at] == 0; at = parents[at]) {
        group->body_count++;
    }
    uint32_t slot = group->body_count;
    for (int32_t at = bone; at != FLN_NONE && work->slots[at] == 0; at = parents[at]) {
        work->slots[at] = --slot;
        work->body[slot].bone = at;
    }
    return bone == FLN_NONE ? 0 : work->slots[bone];
}

static void finish_body(const planner *work, group_plan *group)
{
    for (uint32_t slot = 1; slot < group->body_count; slot++) {
        body_bone *bone = &work->body[slot];
        const int32_t parent = work->rig->parents[bone->bone];
        const int32_t point = work->set->bone_points[bone->bone];
        bone->parent_slot = parent == FLN_NONE ? 0 : work->slots[parent];
        bone->rest_size = bone_size_of(&work->rig->rest_matrices[bone->bone]);
        bone->is_simulated =
            point != FLN_NONE && work->ranks[work->set->points[point].chain].wave < group->wave;
    }
    for (uint32_t slot = 1; slot < group->body_count; slot++) {
        work->slots[work->body[slot].bone] = 0;
    }
    group->body = ARENA_COPY(work->memory, work->body, group->body_count);
}

static uint32_t space_of(const planner *work, group_plan *group, const bound_chain *chain)
{
    const bool is_vrm = group->model == MODEL_VRM;
    const uint32_t kind = chain->settings->space;
    const uint32_t base_slot = slot_of(work, group, chain->base_bone);
    const chain_space wanted = {is_vrm && kind == CHAIN_SPACE_COMPONENT ? CHAIN_SPACE_WORLD : kind,
                                base_slot, slot_of(work, group, anchor_of(work, chain)), !is_vrm};
    for (uint32_t i = 0; i < group->space_count; i++) {
        if (group->spaces[i].kind == wanted.kind &&
            group->spaces[i].base_slot == wanted.base_slot &&
            group->spaces[i].anchor_slot == wanted.anchor_slot) {
            return i;
        }
    }
    group->spaces[group->space_count] = wanted;
    return group->space_count++;
}

static void add_sync_bones(const planner *work, group_plan *group, group_chain *chain)
{
    const int32_t anchor = anchor_of(work, chain->bound);
    glm_mat4_identity(chain->anchor_rest.columns);
    if (anchor != FLN_NONE) {
        chain->anchor_rest = work->rig->rest_matrices[anchor];
    }
    for (uint32_t i = 0; i < chain->bound->settings->sync.count; i++) {
        const int32_t bone = chain->bound->sync_bones[i];
        mat4 to_anchor;
        glm_mat4_inv(chain->anchor_rest.columns, to_anchor);
        matrix_point(to_anchor[0], work->rig->rest_matrices[bone].columns[3], chain->sync_rests[i]);
        chain->sync_slots[i] = slot_of(work, group, bone);
    }
}

static void add_colliders(const planner *work, group_plan *group, const bound_chain *chain)
{
    for (uint32_t i = 0; i < chain->collider_count; i++) {
        const bound_collider *collider = &work->set->colliders.items[chain->colliders[i]];
        uint32_t *place = &group->collider_places[chain->colliders[i]];
        if (group->colliders[*place].bound != collider) {
            *place = group->collider_count++;
            group->colliders[*place] =
                (group_collider){collider, slot_of(work, group, collider->bone)};
        }
    }
}

static void add_chain(const planner *work, group_plan *group, const bound_chain *bound)
{
    const chain_settings *settings = bound->settings;
    const multiplier_settings *keys = &settings->over_time;
    group_chain *chain = &group->chains[group->chain_count++];
    chain->bound = bound;
    chain->anchor_slot = slot_of(work, group, anchor_of(work, bound));
    chain->space = space_of(work, group, bound);
    for (uint32_t i = 0; i < bound->pin_count; i++) {
        chain->pin_slots[i] = slot_of(work, group, bound->pins[i].bone);
    }
    chain->is_keyed = !curve_is_one(&keys->damping) || !curve_is_one(&keys->stiffness) ||
                      !curve_is_one(&keys->gravity) || !curve_is_one(&keys->wind);
    add_sync_bones(work, group, chain);
    add_colliders(work, group, bound);
    group->has_controls |= chain->is_keyed || bound->pin_count > 0 || bound->freezes ||
                           bound->exaggerates || settings->sync.count > 0 || bound->forces;
    group->point_count += bound->point_count;
}

void group_take_sizes(group_plan *group, const fln_rig *rig, const chain_set *set)
{
    for (uint32_t i = 0; i < group->collider_count; i++) {
        group->colliders[i].local = collider_record(&group->colliders[i].bound->local);
    }
    group->thinnest = rig->size;
    for (uint32_t chain = 0; chain < group->chain_count; chain++) {
        const bound_chain *bound = group->chains[chain].bound;
        for (uint32_t i = 1; i < bound->point_count; i++) {
            group->thinnest = fminf(group->thinnest, set->points[bound->first_point + i].radius);
        }
    }
}

static void add_link_anchors(const planner *work, const chain_rank *batch, uint32_t count,
                             group_plan *group)
{
    const chain_set *set = work->set;
    for (uint32_t i = 0; i < set->link_count; i++) {
        const chain_rank *rank = &work->ranks[set->points[set->links[i].points[0]].chain];
        if (set->links[i].anchor != FLN_NONE &&
            bsearch(rank, batch, count, sizeof *batch, compare_ranks)) {
            work->link_slots[i] = slot_of(work, group, set->links[i].anchor);
        }
    }
}

static void plan_group(const planner *work, const chain_rank *batch, uint32_t count,
                       group_plan *group)
{
    const chain_set *set = work->set;
    *group = (group_plan){
        .model = batch->model,
        .wave = batch->wave,
        .first_root = set->points[set->chains[batch->chain].first_point].bone,
        .chains = ARENA_NEW(work->memory, group_chain, count),
        .link_slots = work->link_slots,
        .body_count = 1,
        .spaces = ARENA_NEW(work->memory, chain_space, count),
        .colliders = ARENA_NEW(work->memory, group_collider, set->colliders.count),
        .collider_places = ARENA_NEW(work->memory, uint32_t, set->colliders.count),
    };
    for (uint32_t i = 0; i < count && !work->memory->failed; i++) {
        add_chain(work, group, &set->chains[batch[i].chain]);
    }
    add_link_anchors(work, batch, count, group);
    finish_body(work, group);
    group_take_sizes(group, work->rig, set);
}

static group_plan *group_of(const planner *work, const group_list *groups, const chain_link *link)
{
    return &groups->items[groups->chain_groups[work->set->points[link->points[0]].chain]];
}

static void share_out_links(const planner *work, const group_list *groups)
{
    const chain_set *set = work->set;
    for (uint32_t i = 0; i < set->link_count; i++) {
        group_of(work, groups, &set->links[i])->link_count++;
    }
    for (group_plan *group = groups->items; group < groups->items + groups->count; group++) {
        group->links = ARENA_NEW(work->memory, const chain_link *, group->link_count);
        group->link_count = 0;
    }
    for (uint32_t i = 0; i < set->link_count && !work->memory->failed; i++) {
        group_plan *group = group_of(work, groups, &set->links[i]);
        group->links[group->link_count++] = &set->links[i];
    }
}

static void share_out_pairs(const planner *work, const group_list *groups)
{
    const chain_set *set = work->set;
    for (uint32_t i = 0; i < set->pair_count; i++) {
        groups->items[groups->chain_groups[set->pairs[i].chains[0]]].pair_count++;
    }
    for (group_plan *group = groups->items; group < groups->items + groups->count; group++) {
        group->pairs = ARENA_NEW(work->memory, chain_pair, group->pair_count);
        group->pair_count = 0;
    }
    for (uint32_t i = 0; i < set->pair_count && !work->memory->failed; i++) {
        group_plan *group = &groups->items[groups->chain_groups[set->pairs[i].chains[0]]];
        group->pairs[group->pair_count++] = set->pairs[i];
    }
}

bool groups_plan(const fln_rig *rig, const chain_set *set, arena *memory, group_list *groups)
{
    SCRATCH_ARENA(scratch, memory->context);
    const planner work = {rig,
                          set,
                          memory,
                          ARENA_NEW(&scratch, chain_rank, set->chain_count),
                          ARENA_NEW(&scratch, int32_t, rig->bone_count),
                          ARENA_NEW(&scratch, uint32_t, rig->bone_count),
                          ARENA_NEW(&scratch, body_bone, rig->bone_count + 1),
                          ARENA_NEW(memory, uint32_t, set->link_count)};
    *groups = (group_list){.items = arena_reserve(memory, set->chain_count, sizeof(group_plan)),
                           .chain_groups = ARENA_NEW(memory, uint32_t, set->chain_count)};
    if (scratch.failed || memory->failed) {
        return false;
    }
    find_islands(&work);
    find_waves(&work);
    chain_rank *sorted = ARENA_COPY(&scratch, work.ranks, set->chain_count);
    if (!sorted) {
        return false;
    }
    qsort(sorted, set->chain_count, sizeof *sorted, compare_ranks);
    for (uint32_t first = 0; first < set->chain_count; groups->count++) {
        const uint32_t end = group_end(sorted, first, set->chain_count);
        plan_group(&work, sorted + first, end - first, &groups->items[groups->count]);
        for (; first < end; first++) {
            groups->chain_groups[sorted[first].chain] = groups->count;
        }
    }
    share_out_links(&work, groups);
    share_out_pairs(&work, groups);
    return !memory->failed;
}
