/* Cuts a group's chains into strands, and stands them in bundles. */
#include "jiggle/kernels/layout.h"

#include <stdlib.h>

typedef struct strand {
    uint32_t first_point;
    uint32_t length;
    uint32_t tier;  /* the forks at which it, or a strand above it, left the heir */
    uint32_t chain; /* in the group */
} strand;

typedef struct strand_list {
    seating style;
    uint32_t count;
    strand *items;
    uint32_t *tiers;   /* these two are for each point of the set */
    uint32_t *lengths; /* of the strand from there down; 0 if the point needs no lane */
} strand_list;

static void add_strands(const layout_builder *work, uint32_t index, strand_list *list)
{
    const chain_point *points = work->set->points;
    const bound_chain *chain = work->group->chains[index].bound;
    const uint32_t end = chain->first_point + chain->point_count;
    for (uint32_t at = chain->first_point; at < end; at++) {
        list->lengths[at] = work->group->model == MODEL_POSE || points[at].turns;
    }
    for (uint32_t at = end; --at > chain->first_point;) {
        uint32_t *above = &list->lengths[points[at].parent];
        const uint32_t through =
            points[points[at].parent].heir == (int32_t)at ? list->lengths[at] + 1 : 1;
        *above = list->lengths[at] > 0 && through > *above ? through : *above;
    }
    for (uint32_t at = chain->first_point; at < end; at++) {
        const int32_t parent = points[at].parent;
        const bool is_first = parent == FLN_NONE || points[parent].heir != (int32_t)at;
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
    while (list->style == SEATING_PACKED && width < LANES && first + width < list->count &&
           list->items[first + width].tier == list->items[first].tier) {
        width++;
    }
    return width;
}

void KERNEL(jiggle_meet_colliders)(layout_builder *work, const bound_chain *chain,
                                   const bound_chain *other, uint32_t column)
{
    uint32_t bits = 0;
    for (uint32_t taken = 0; taken < work->lanes->seat_count; taken++) {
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

met_list KERNEL(jiggle_finish_met_list)(layout_builder *work)
{
    const met_list list = {
        work->met_count,
        ARENA_NEW(work->memory, met_collider, work->met_count + LIMIT_SOLVER_HOST_COLLIDERS)};
    for (uint32_t i = 0; list.items && i < LIMIT_SOLVER_HOST_COLLIDERS; i++) {
        list.items[list.count + i] = (met_collider){vmask_all(), work->group->collider_count + i};
    }
    for (uint32_t i = 0; list.items && i < list.count; i++) {
        list.items[i] = (met_collider){vmask_from_bits(work->met_bits[i]), work->met_indices[i]};
    }
    work->longest_met_list =
        list.count > work->longest_met_list ? list.count : work->longest_met_list;
    work->met_count = 0;
    return list;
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
        added->turn = vq_identity();
    }
}

static void hang_strand(const layout_builder *work, const strand *hung, row *head, uint32_t lane)
{
    const group_plan *group = work->group;
    const group_chain *chain = &group->chains[hung->chain];
    const chain_settings *settings = chain->bound->settings;
    bundle *owner = head->bundle;
    INT_LANE(owner->anchors, lane) += (int32_t)(chain->anchor_slot * sizeof(matrix));
    INT_LANE(owner->spaces, lane) += (int32_t)(chain->space * sizeof(space_motion));
    INT_LANE(owner->cues, lane) = (int32_t)forces_size(group, hung->chain);
    owner->is_keyed |= chain->is_keyed;
    owner->sync_count =
        settings->sync.count > owner->sync_count ? settings->sync.count : owner->sync_count;
    if (owner->is_branch) {
        const int32_t fork = work->set->points[hung->first_point].parent;
        INT_LANE(owner->forks, lane) = gather_index(work->lanes, work->places[fork], lane);
        FLOAT_LANE(head->radius, lane) = work->set->points[fork].radius;
    }
    uint32_t point = hung->first_point;
    for (row *filled = head + 1; filled <= head + hung->length; filled++) {
        work->places[point] =
            (point_place){(uint32_t)(filled - work->lanes->rows), lane % work->lanes->width};
        KERNEL(jiggle_fill_lane)(work, point, filled, lane);
        point = (uint32_t)work->set->points[point].heir;
    }
}

static uint32_t first_free_level(const layout_builder *work, const strand *strands, uint32_t count)
{
    uint32_t level = 0;
    for (uint32_t i = 0; i < count && strands->tier > 0; i++) {
        const int32_t fork = work->set->points[strands[i].first_point].parent;
        const uint32_t below = work->lanes->rows[work->places[fork].row].level + 1;
        level = below > level ? below : level;
    }
    return level;
}

static void add_bundle(layout_builder *work, const strand *strands, uint32_t count)
{
    layout *lanes = work->lanes;
    bundle *added = &lanes->bundles[lanes->bundle_count++];
    row *head = &lanes->rows[lanes->row_count];
    added->head = head;
    added->is_branch = strands->tier > 0;
    added->anchors = vsplat_int(offsetof(placement, frames));
    added->spaces = vsplat_int(offsetof(forces, spaces));
    added->cues = vsplat_int((int32_t)forces_size(work->group, 0));
    add_empty_rows(work, added, strands->length + 1, first_free_level(work, strands, count));
    for (uint32_t column = 0; column < count; column++) {
        const bound_chain *chain = work->group->chains[strands[column].chain].bound;
        KERNEL(jiggle_meet_colliders)(work, chain, chain, column);
        for (uint32_t taken = 0; taken < lanes->seat_count; taken++) {
            hang_strand(work, &strands[column], head, taken * lanes->width + column);
        }
    }
    added->colliders = KERNEL(jiggle_finish_met_list)(work);
    for (row *each = head; each; each = each->child) {
        each->is_tip |= vnot(each->is_live);
        each->tip.y = vselect(each->is_live, each->tip.y, vsplat(1));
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
    lanes->has_cues = work->group->has_cues;
    lanes->seat_count = LANES / lanes->width;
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
    const size_t rows = work->group->model == MODEL_POSE ? ROWS_AT_ONCE : 0;
    const size_t most_met = rows * (work->longest_met_list + LIMIT_SOLVER_HOST_COLLIDERS);
    lanes->own_collider_count = work->group->collider_count;
    lanes->collider_offset = placement_size(work->group, 0);
    lanes->colliders =
        arena_reserve(work->memory, lanes->own_collider_count + LIMIT_SOLVER_HOST_COLLIDERS,
                      sizeof(lane_collider));
    lanes->near = arena_reserve(work->memory, most_met, sizeof(nearness));
    lanes->due = arena_reserve(work->memory, most_met, sizeof(nearness *));
}

lane_plan KERNEL(jiggle_lay_out)(const fln_rig *rig, const chain_set *set, const group_plan *group,
                                 seating style, arena *memory)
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
    for (uint32_t first = 0; first < list.count; first += bundle_width(&list, first)) {
        add_bundle(&work, list.items + first, bundle_width(&list, first));
    }
    qsort(work.lanes->order, work.lanes->row_count, sizeof(row *), compare_rows);
    KERNEL(jiggle_lay_out_links)(&work, &scratch);
    make_collider_room(&work);
    return scratch.failed || memory->failed ? (lane_plan){0}
                                            : (lane_plan){work.lanes, work.lanes->seat_count};
}
