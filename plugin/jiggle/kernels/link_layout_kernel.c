/* Packs a group's links into rows. */
#include "jiggle/kernels/layout.h"

#include <math.h>

typedef struct packer {
    uint32_t *free_rows;      /* for each point, the first row after those that use it */
    uint32_t *counts;         /* of the links in each row */
    const chain_link **batch; /* `width` for each row */
    uint32_t first_open;
} packer;

static void pack(const layout_builder *work, packer *packed, const chain_link *link)
{
    const uint32_t width = work->lanes->width;
    uint32_t index = packed->first_open;
    for (int end = 0; end < 2; end++) {
        const uint32_t free_row = packed->free_rows[link->points[end]];
        index = free_row > index ? free_row : index;
    }
    while (packed->counts[index] == width) {
        index++;
    }
    packed->batch[index * width + packed->counts[index]++] = link;
    packed->free_rows[link->points[0]] = index + 1;
    packed->free_rows[link->points[1]] = index + 1;
    while (packed->counts[packed->first_open] == width) {
        packed->first_open++;
    }
    if (index >= work->lanes->link_row_count) {
        work->lanes->link_row_count = index + 1;
    }
}

static void fill_link(const layout_builder *work, const chain_link *link, link_row *filled,
                      uint32_t lane)
{
    const chain_set *set = work->set;
    float rate = 0;
    float slop = INFINITY;
    for (int index = 0; index < 2; index++) {
        const chain_point *point = &set->points[link->points[index]];
        link_end *end = &filled->ends[index];
        INT_LANE(end->point, lane) =
            gather_index(work->lanes, work->places[link->points[index]], lane);
        INT_LANE(end->parent, lane) = gather_index(work->lanes, work->places[point->parent], lane);
        rate += point->rate / 2;
        slop = fminf(slop, chain_slop(&set->chains[point->chain]));
    }
    const link_settings *settings = link->settings;
    FLOAT_LANE(filled->along, lane) = link->along;
    FLOAT_LANE(filled->compliance, lane) =
        curved_at(&settings->compliance, rate) * STEPS_PER_SECOND * STEPS_PER_SECOND;
    FLOAT_LANE(filled->slack, lane) = curved_at(&settings->slack, rate);
    FLOAT_LANE(filled->compression, lane) = settings->compression;
    FLOAT_LANE(filled->slop, lane) = slop;
    set_lane(&filled->holds, lane, link->along == 1 && settings->bones.count == 0);
    work->lanes->has_bone_links |= settings->bones.count > 0;
    set_lane(&filled->joins_bones, lane, settings->bones.count > 0);
    set_lane(&filled->collides, lane, link->collides);
    set_lane(&filled->has_length, lane, !isnan(link->length));
    set_lane(&filled->is_anchored, lane, link->anchor != FLN_NONE);
    FLOAT_LANE(filled->length, lane) = isnan(link->length) ? 0 : link->length;
    INT_LANE(filled->anchors, lane) =
        (int32_t)(offsetof(placement, frames) +
                  work->group->link_slots[link - set->links] * sizeof(matrix));
}

static void fill_row(layout_builder *work, const chain_link *const *links, uint32_t count,
                     link_row *filled)
{
    const chain_set *set = work->set;
    for (uint32_t column = 0; column < count; column++) {
        const uint32_t *points = links[column]->points;
        KERNEL(jiggle_meet_colliders)
        (work, &set->chains[set->points[points[0]].chain],
         &set->chains[set->points[points[1]].chain], column);
        for (uint32_t taken = 0; taken < work->lanes->slot_count; taken++) {
            fill_link(work, links[column], filled, taken * work->lanes->width + column);
        }
    }
    filled->colliders = KERNEL(jiggle_finish_collider_list)(work);
    filled->clear_until = KERNEL(jiggle_reserve_clearances)(work, &filled->colliders);
}

void KERNEL(jiggle_lay_out_links)(layout_builder *work, arena *scratch)
{
    const group_plan *group = work->group;
    layout *lanes = work->lanes;
    if (group->link_count == 0) {
        return;
    }
    packer packed = {
        ARENA_NEW(scratch, uint32_t, work->set->point_count),
        ARENA_NEW(scratch, uint32_t, group->link_count + 1),
        arena_reserve(scratch, (size_t)group->link_count * lanes->width, sizeof(chain_link *))};
    for (uint32_t i = 0; i < group->link_count && !scratch->failed; i++) {
        pack(work, &packed, group->links[i]);
    }
    lanes->link_rows = ARENA_NEW(work->memory, link_row, lanes->link_row_count);
    for (uint32_t i = 0; lanes->link_rows && i < lanes->link_row_count; i++) {
        fill_row(work, packed.batch + i * lanes->width, packed.counts[i], &lanes->link_rows[i]);
    }
}
