/* Cuts a group's chains into strands, and stands them in bundles. */
#include "jiggle/kernels/limits.h"

#include <math.h>
#include <stdlib.h>

typedef struct strand {
    uint32_t first_point;
    uint32_t length;
    uint32_t tier;  /* how many strands lie above it */
    uint32_t chain; /* in the group */
} strand;

typedef struct strand_list {
    lane_use style;
    uint32_t count;
    strand *items;
    uint32_t *tiers;   /* these two are for each point of the set */
    uint32_t *lengths; /* of the strand from there down; 0 if the point needs no lane */
} strand_list;

/* A fork of the `pose` model is rigid, and all its children start new strands. In the `vrm` model
 * they are independent, so one goes on. */
static bool goes_on_strand(const layout_builder *work, uint32_t point)
{
    const int32_t parent = work->set->points[point].parent;
    const chain_point *above = parent == FLN_NONE ? NULL : &work->set->points[parent];
    return above && above->main_child == (int32_t)point &&
           (above->child_count == 1 || work->group->model == MODEL_VRM);
}

static void add_strands(const layout_builder *work, uint32_t index, strand_list *list)
{
    const chain_point *points = work->set->points;
    const bound_chain *chain = work->group->chains[index].bound;
    const uint32_t end = chain->first_point + chain->point_count;
    for (uint32_t at = chain->first_point; at < end; at++) {
        list->lengths[at] = work->group->model == MODEL_POSE || points[at].turns ||
                            chain_first_pin(chain, at) < chain->pin_count;
    }
    for (uint32_t at = end; --at > chain->first_point;) {
        uint32_t *above = &list->lengths[points[at].parent];
        const uint32_t through = goes_on_strand(work, at) ? list->lengths[at] + 1 : 1;
        *above = list->lengths[at] > 0 && through > *above ? through : *above;
    }
    for (uint32_t at = chain->first_point; at < end; at++) {
        const int32_t parent = points[at].parent;
        const bool is_first = !goes_on_strand(work, at);
        list->tiers[at] = parent == FLN_NONE ? 0 : list->tiers[parent] + is_first;
        if (is_first && list->lengths[at] > 0) {
            list->items[list->count++] = (strand){at, list->lengths[at], list->tiers[at], index};
        }
    }
}

static int compare_strands(const void *first, const void *second)
{
    const strand *a = first;
    const strand *b = second;
    if (a->tier != b->tier) {
        return a->tier < b->tier ? -1 : 1;
    }
    if (a->length != b->length) {
        return a->length > b->length ? -1 : 1;
    }
    return a->first_point < b->first_point ? -1 : 1;
}

/* How many strands from `first` on make one bundle. */
static uint32_t bundle_width(const strand_list *list, uint32_t first)
{
    uint32_t width = 1;
    while (list->style == LANE_PER_STRAND && width < LANES && first + width < list->count &&
           list->items[first + width].tier == list->items[first].tier) {
        width++;
    }
    return width;
}

void KERNEL(jiggle_meet_colliders)(layout_builder *work, const bound_chain *chain,
                                   const bound_chain *other, uint32_t column)
{
    uint32_t bits = 0;
    for (uint32_t taken = 0; taken < work->lanes->slot_count; taken++) {
        bits |= 1U << (taken * work->lanes->width + column);
    }
    uint32_t at = 0;
    for (uint32_t i = 0; i < chain->collider_count; i++) {
        if (other->colliders != chain->colliders && !chain_meets(other, chain->colliders[i])) {
            continue;
        }
        const uint32_t index = work->group->collider_places[chain->colliders[i]];
        while (at < work->met_count && work->met_indices[at] != index) {
            at++;
        }
        if (at == work->met_count) {
            work->met_indices[at] = index;
            work->met_bits[work->met_count++] = 0;
        }
        work->met_bits[at++] |= bits;
    }
}

collider_list KERNEL(jiggle_finish_collider_list)(layout_builder *work)
{
    const uint32_t room = work->met_count + LIMIT_SOLVER_HOST_COLLIDERS;
    const collider_list list = {
        work->met_count, ARENA_NEW(work->memory, listed_collider, room),
        arena_reserve(work->memory, room + STRAND_BLENDS, sizeof(candidate))};
    for (uint32_t i = 0; list.items && i < LIMIT_SOLVER_HOST_COLLIDERS; i++) {
        list.items[list.count + i] =
            (listed_collider){vmask_all(), work->group->collider_count + i};
    }
    for (uint32_t i = 0; list.items && i < list.count; i++) {
        list.items[i] = (listed_collider){vmask_from_bits(work->met_bits[i]), work->met_indices[i]};
    }
    work->met_count = 0;
    return list;
}

vfloat *KERNEL(jiggle_reserve_clearances)(const layout_builder *work, const collider_list *list)
{
    return arena_reserve(work->memory, list->count + LIMIT_SOLVER_HOST_COLLIDERS + STRAND_BLENDS,
                         sizeof(vfloat));
}

/* An empty lane reads records that are there, and swings a made-up bone that nothing sees. */
static void add_empty_rows(const layout_builder *work, bundle *owner, uint32_t count,
                           uint32_t level)
{
    layout *lanes = work->lanes;
    const uint32_t some_point = work->group->chains->bound->first_point;
    const bool has_roots = !owner->is_branch && work->group->model == MODEL_POSE;
    for (uint32_t i = 0; i < count; i++) {
        row *added = &lanes->rows[lanes->row_count];
        lanes->order[lanes->row_count++] = added;
        added->parent = i > 0 ? added - 1 : NULL;
        added->child = i + 1 < count ? added + 1 : NULL;
        added->bundle = owner;
        added->kind = i == 0 ? ROW_HEAD : i == 1 && has_roots ? ROW_ROOT : ROW_BONE;
        added->level = level + i;
        added->bones = vsplat_int(work->group->first_root * (int32_t)sizeof(fln_transform));
        added->motions = vsplat_int((int32_t)(some_point * sizeof(point_motion)));
        added->rotation_targets = vsplat_int(-1);
        added->motion_targets = vsplat_int(-1);
        added->soft.twist_targets = vsplat_int(-1);
        added->turn = vq_identity();
        added->size = vsplat(1);
    }
}

/* 0 if the anchor has none at rest. */
static float inverse_anchor_volume(const layout_builder *work, uint32_t root)
{
    const int32_t anchor = work->rig->parents[work->set->points[root].bone];
    if (anchor == FLN_NONE) {
        return 1;
    }
    const matrix *rest = &work->rig->rest_matrices[anchor];
    const vframe axes = {v3_splat(rest->columns[0]), v3_splat(rest->columns[1]),
                         v3_splat(rest->columns[2])};
    const vfloat inverse = 1.0F / vabs(frame_determinant(&axes));
    return isfinite(FLOAT_LANE(inverse, 0)) ? FLOAT_LANE(inverse, 0) : 0;
}

static void hang_strand(const layout_builder *work, const strand *hung, row *head, uint32_t lane)
{
    const group_plan *group = work->group;
    const group_chain *chain = &group->chains[hung->chain];
    const chain_settings *settings = chain->bound->settings;
    bundle *owner = head->bundle;
    INT_LANE(owner->anchors, lane) += (int32_t)(chain->anchor_slot * sizeof(matrix));
    INT_LANE(owner->spaces, lane) += (int32_t)(chain->space * sizeof(space_motion));
    INT_LANE(owner->controls, lane) = (int32_t)forces_size(group, hung->chain);
    owner->is_keyed |= chain->is_keyed;
    owner->sync_count =
        settings->sync.count > owner->sync_count ? settings->sync.count : owner->sync_count;
    if (owner->is_branch) {
        const int32_t fork = work->set->points[hung->first_point].parent;
        INT_LANE(owner->forks, lane) = gather_index(work->lanes, work->places[fork], lane);
        FLOAT_LANE(head->radius, lane) = work->set->points[fork].radius;
        set_lane(&head->scales, lane, work->set->points[fork].scales);
    } else {
        FLOAT_LANE(head->inverse_volume, lane) = inverse_anchor_volume(work, hung->first_point);
    }
    uint32_t point = hung->first_point;
    for (row *filled = head + 1; filled <= head + hung->length; filled++) {
        work->places[point] =
            (point_place){(uint32_t)(filled - work->lanes->rows), lane % work->lanes->width};
        KERNEL(jiggle_fill_lane)(work, point, filled, lane);
        point = (uint32_t)work->set->points[point].main_child;
    }
}

static void add_bundle(layout_builder *work, const strand *strands, uint32_t count, uint32_t level)
{
    layout *lanes = work->lanes;
    bundle *added = &lanes->bundles[lanes->bundle_count++];
    row *head = &lanes->rows[lanes->row_count];
    added->head = head;
    added->is_branch = strands->tier > 0;
    added->anchors = vsplat_int(offsetof(placement, frames));
    added->spaces = vsplat_int(offsetof(forces, spaces));
    added->controls = vsplat_int((int32_t)forces_size(work->group, 0));
    add_empty_rows(work, added, strands->length + 1, level);
    for (uint32_t column = 0; column < count; column++) {
        const bound_chain *chain = work->group->chains[strands[column].chain].bound;
        KERNEL(jiggle_meet_colliders)(work, chain, chain, column);
        for (uint32_t taken = 0; taken < lanes->slot_count; taken++) {
            hang_strand(work, &strands[column], head, taken * lanes->width + column);
        }
    }
    added->colliders = KERNEL(jiggle_finish_collider_list)(work);
    added->blends =
        ARENA_NEW(work->memory, strand_blend, lanes->model == MODEL_POSE ? STRAND_BLENDS : 0);
    for (row *each = head; each; each = each->child) {
        each->is_tip |= vnot(each->is_live);
        each->tip.y = vselect(each->is_live, each->tip.y, vsplat(1));
        if (lanes->model == MODEL_POSE) {
            each->solver.clear_until = KERNEL(jiggle_reserve_clearances)(work, &added->colliders);
        }
        if (each->kind == ROW_BONE && lanes->model == MODEL_POSE) {
            each->solver.contacts.items =
                arena_reserve(work->memory, MOST_BONE_CONTACTS, sizeof(bone_constraint));
            each->solver.limits.items =
                arena_reserve(work->memory, has_angle_limits(added) ? MOST_BONE_LIMITS : 0,
                              sizeof(bone_constraint));
        }
    }
}

/* The bundles of a tier start on one level, below all of the tier above. A tier's first strand is
 * its longest. */
static void add_tiers(layout_builder *work, const strand_list *list)
{
    layout *lanes = work->lanes;
    uint32_t level = 0;
    for (uint32_t first = 0; first < list->count;) {
        const strand *longest = &list->items[first];
        row *const *heads = lanes->order + lanes->row_count;
        size_t count = 0;
        for (; first < list->count && list->items[first].tier == longest->tier; count++) {
            const uint32_t width = bundle_width(list, first);
            add_bundle(work, list->items + first, width, level);
            first += width;
        }
        lanes->tiers[longest->tier] =
            (tier){heads, heads + count, heads + 2 * count, lanes->order + lanes->row_count};
        level += longest->length + 1;
    }
}

static int compare_rows(const void *first, const void *second)
{
    const row *a = *(row *const *)first;
    const row *b = *(row *const *)second;
    if (a->level != b->level) {
        return a->level < b->level ? -1 : 1;
    }
    return (a->kind != b->kind ? a->kind < b->kind : a < b) ? -1 : 1;
}

static bool make_room(const layout_builder *work, const strand_list *list)
{
    layout *lanes = work->lanes;
    size_t bundles = 0;
    size_t rows = 0;
    lanes->width = 1;
    for (uint32_t first = 0, width = 0; first < list->count; first += width, bundles++) {
        width = bundle_width(list, first);
        lanes->width = width > lanes->width ? width : lanes->width;
        rows += list->items[first].length + 1;
    }
    lanes->model = work->group->model;
    lanes->has_controls = work->group->has_controls;
    lanes->tier_count = list->count > 0 ? list->items[list->count - 1].tier + 1 : 0;
    lanes->tiers = ARENA_NEW(work->memory, tier, lanes->tier_count);
    lanes->is_coupled =
        lanes->tier_count > 1 || work->group->link_count + work->group->pair_count > 0;
    lanes->slot_count = LANES / lanes->width;
    lanes->bundles = ARENA_NEW(work->memory, bundle, bundles);
    /* A gather's index has to reach every row. */
    const bool fits = rows * (sizeof(row) / sizeof(float)) < INT32_MAX;
    lanes->rows = ARENA_NEW(work->memory, row, fits ? rows : SIZE_MAX);
    lanes->order = ARENA_NEW(work->memory, row *, rows);
    return !work->memory->failed;
}

static void make_collider_room(const layout_builder *work)
{
    layout *lanes = work->lanes;
    lanes->own_collider_count = work->group->collider_count;
    lanes->collider_offset = placement_size(work->group, 0);
    lanes->colliders =
        arena_reserve(work->memory, lanes->own_collider_count + LIMIT_SOLVER_HOST_COLLIDERS,
                      sizeof(lane_collider));
}

lane_plan KERNEL(jiggle_lay_out)(const fln_rig *rig, const chain_set *set, const group_plan *group,
                                 lane_use style, arena *memory)
{
    SCRATCH_ARENA(scratch, memory->context);
    const size_t most_met = (size_t)LANES * group->collider_count;
    layout_builder work = {rig,
                           set,
                           group,
                           memory,
                           ARENA_NEW(memory, layout, 1),
                           arena_reserve(&scratch, set->point_count, sizeof(point_place)),
                           ARENA_NEW(&scratch, uint32_t, most_met),
                           ARENA_NEW(&scratch, uint32_t, most_met)};
    strand_list list = {style, 0, ARENA_NEW(&scratch, strand, group->point_count),
                        arena_reserve(&scratch, set->point_count, sizeof(uint32_t)),
                        arena_reserve(&scratch, set->point_count, sizeof(uint32_t))};
    if (scratch.failed || memory->failed) {
        return (lane_plan){0};
    }
    for (uint32_t i = 0; i < group->chain_count; i++) {
        add_strands(&work, i, &list);
    }
    qsort(list.items, list.count, sizeof(strand), compare_strands);
    if (!make_room(&work, &list)) {
        return (lane_plan){0};
    }
    add_tiers(&work, &list);
    qsort(work.lanes->order, work.lanes->row_count, sizeof(row *), compare_rows);
    KERNEL(jiggle_lay_out_forks)(&work);
    KERNEL(jiggle_lay_out_links)(&work, &scratch);
    KERNEL(jiggle_lay_out_meetings)(&work);
    make_collider_room(&work);
    return scratch.failed || memory->failed ? (lane_plan){0}
                                            : (lane_plan){work.lanes, work.lanes->slot_count};
}
