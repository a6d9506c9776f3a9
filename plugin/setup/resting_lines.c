#include "setup/resting_lines.h"

#include "quality/depth.h"

#include <math.h>

static void add_line(const setup_plan *plan, const chain_set *bound, const uint32_t points[2],
                     planned_link *link, resting_lines *lines)
{
    resting_line *line = &lines->items[lines->count++];
    line->link = link;
    for (int end = 0; end < 2; end++) {
        const chain_point *point = &bound->points[points[end]];
        matrix_point(plan->rig->rest_matrices[point->bone].values, point->offset, line->ends[end]);
        line->rates[end] = point->rate;
        line->chains[end] = (uint32_t)plan->bones[point->bone].chain;
        line->thinnest = fmaxf(line->thinnest, THINNEST * plan->chains[line->chains[end]].radius);
    }
}

resting_lines resting_lines_list(const setup_plan *plan, const fln_recipe *recipe,
                                 const chain_set *bound)
{
    resting_lines lines = {
        .items = ARENA_NEW(plan->memory, resting_line, bound->point_count + bound->link_count)};
    for (uint32_t index = 0; lines.items && index < bound->point_count; index++) {
        if (bound->points[index].parent != FLN_NONE &&
            plan->bones[bound->points[index].bone].chain != FLN_NONE) {
            add_line(plan, bound, (uint32_t[]){(uint32_t)bound->points[index].parent, index}, NULL,
                     &lines);
        }
    }
    for (uint32_t index = 0; lines.items && index < bound->link_count; index++) {
        const chain_link *link = &bound->links[index];
        add_line(plan, bound, link->points,
                 &plan->links[link->settings - recipe->settings.links.items], &lines);
    }
    return lines;
}

float rod_depth(const setup_plan *plan, const float *const ends[2], const float radii[2],
                const fln_collider *shape)
{
    _Alignas(MEMORY_ALIGNMENT) line_block block = {0};
    for (int end = 0; end < 2; end++) {
        ball_lanes *ball = &block.ends[end].ball;
        for (int axis = 0; axis < 3; axis++) {
            ball->centre[axis][0] = ends[end][axis];
        }
        ball->radius[0] = radii[end] + MARGIN * plan->size;
    }
    measure_penetration_scalar(&block, 1, shape, 0, 0.05F * MARGIN * plan->size);
    return block.depth[0];
}

void line_taper(const setup_plan *plan, const resting_line *line, float radii[2])
{
    for (int end = 0; end < 2; end++) {
        const planned_chain *chain = &plan->chains[line->chains[end]];
        radii[end] *= curve_at(&(curve){RADIUS_KNOTS, chain->radius_curve}, line->rates[end]);
    }
}

bool line_meets(const setup_plan *plan, const resting_line *line, uint32_t collider)
{
    return plan->chains[line->chains[0]].meets[collider] &&
           plan->chains[line->chains[1]].meets[collider] && (!line->link || line->link->collides);
}

float line_depth(const setup_plan *plan, const resting_line *line, uint32_t collider,
                 float first_radius, float second_radius)
{
    if (!line_meets(plan, line, collider)) {
        return 0;
    }
    float radii[2] = {first_radius, second_radius};
    line_taper(plan, line, radii);
    return rod_depth(plan, (const float *[]){line->ends[0], line->ends[1]}, radii,
                     &plan->colliders[collider].shape);
}
