/* Tells the rows that hold forks where their children are. */
#include "jiggle/kernels/layout.h"

static row *row_of(const layout_builder *work, uint32_t point)
{
    return &work->lanes->rows[work->places[point].row];
}

/* A fork's children follow each other in the set. */
static void add_arms(const layout_builder *work, uint32_t fork, uint32_t first_child)
{
    const layout *lanes = work->lanes;
    fork_row *forks = &row_of(work, fork)->fork;
    const uint32_t count = work->set->points[fork].child_count;
    if (count > forks->arm_count) {
        fork_arm *arms = ARENA_NEW(work->memory, fork_arm, count);
        if (!arms) {
            return;
        }
        for (uint32_t i = 0; i < forks->arm_count; i++) {
            arms[i] = forks->arms[i];
        }
        forks->arms = arms;
        forks->arm_count = count;
    }
    for (uint32_t slot = 0; slot < lanes->slot_count; slot++) {
        const uint32_t lane = slot * lanes->width + work->places[fork].column;
        set_lane(&forks->lanes, lane, true);
        for (uint32_t i = 0; i < count; i++) {
            set_lane(&forks->arms[i].lanes, lane, true);
            INT_LANE(forks->arms[i].points, lane) =
                gather_index(lanes, work->places[first_child + i], lane);
        }
    }
}

void KERNEL(jiggle_lay_out_forks)(const layout_builder *work)
{
    const group_plan *group = work->group;
    const chain_point *points = work->set->points;
    for (uint32_t i = 0; i < group->chain_count && group->model == MODEL_POSE; i++) {
        const bound_chain *chain = group->chains[i].bound;
        for (uint32_t at = chain->first_point + 1; at < chain->first_point + chain->point_count;
             at++) {
            const int32_t parent = points[at].parent;
            if (points[parent].child_count > 1 && points[at - 1].parent != parent) {
                add_arms(work, (uint32_t)parent, at);
            }
        }
    }
}
