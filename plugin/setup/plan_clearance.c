/* Chains are modelled close to the body, so fitted colliders often overlap them at rest. A collider
 * shrinks until a thin chain is clear, and the chain then thickens as far as it stays clear. */
#include "setup/plan.h"

#include "quality/depth.h"

#include <math.h>

#define MARGIN 0.002F           /* covers the rounding of what is written */
#define TOUCHING 0.0002F        /* a depth that counts as none, so that rounding decides nothing */
#define THINNEST 0.6F           /* of the radius that a chain's skin asks for */
#define MOST_SHARED_INSET 0.25F /* of a radius; chains that need more get a smaller twin */
#define MOST_INSET 0.65F        /* those that need more still do not meet it */
#define MOST_LINK_INSET 0.12F   /* links across a wide gap that need more do not collide */
#define NARROW_LINK 50.0F       /* degrees; across less, a straight link stays close to the cloth */
#define GROWTH 1.12F

enum { GROWTH_ROUNDS = 12 };

/* A bone or a link, at rest. */
typedef struct resting_line {
    vec3 ends[2];
    float rates[2];
    uint32_t chains[2];
    float thinnest;     /* the least radius that its chains will take */
    planned_link *link; /* NULL for a bone */
} resting_line;

typedef struct resting_lines {
    uint32_t count;
    resting_line *items;
} resting_lines;

static void add_line(const setup_plan *plan, const chain_set *bound, const uint32_t points[2],
                     planned_link *link, resting_lines *lines)
{
    resting_line *line = &lines->items[lines->count++];
    line->link = link;
    for (int end = 0; end < 2; end++) {
        const chain_point *point = &bound->points[points[end]];
        matrix_point(plan->rig->rest_matrices[point->bone].values, point->offset, line->ends[end]);
        line->rates[end] = point->rate;
        line->chains[end] = point->chain;
        line->thinnest = fmaxf(line->thinnest, THINNEST * plan->chains[point->chain].radius);
    }
}

static resting_lines list_lines(const setup_plan *plan, const fln_recipe *recipe,
                                const chain_set *bound)
{
    resting_lines lines = {
        .items = ARENA_NEW(plan->memory, resting_line, bound->point_count + bound->link_count)};
    for (uint32_t index = 0; lines.items && index < bound->point_count; index++) {
        if (bound->points[index].parent != FLN_NONE) {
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

/* As if its chains had these radii. 0 where it does not meet the collider. */
static float line_depth(const setup_plan *plan, const resting_line *line, uint32_t collider,
                        float first_radius, float second_radius)
{
    float radii[2] = {first_radius, second_radius};
    for (int end = 0; end < 2; end++) {
        const planned_chain *chain = &plan->chains[line->chains[end]];
        if (!chain->meets[collider] || (line->link && !line->link->collides)) {
            return 0;
        }
        radii[end] *= curve_at(&(curve){RADIUS_KNOTS, chain->radius_curve}, line->rates[end]);
    }
    return rod_depth(plan, (const float *[]){line->ends[0], line->ends[1]}, radii,
                     &plan->colliders[collider].shape);
}

static float least_radius(const fln_collider *shape)
{
    return shape->shape == FLN_SHAPE_BOX ? glm_vec3_min((float *)shape->extent) / 2
                                         : fminf(shape->radius, shape->end_radius);
}

/* Across a wide gap a straight link may cut through the body, where the cloth goes round it. */
static void free_cutting_links(const setup_plan *plan, const resting_lines *lines)
{
    for (const resting_line *line = lines->items; line < lines->items + lines->count; line++) {
        if (!line->link || chains_gap(plan, &plan->chains[line->chains[0]],
                                      &plan->chains[line->chains[1]]) < NARROW_LINK) {
            continue;
        }
        for (uint32_t index = 0; index < plan->collider_count; index++) {
            const float depth = line_depth(plan, line, index, 0, 0);
            line->link->collides &=
                depth <= MOST_LINK_INSET * least_radius(&plan->colliders[index].shape);
        }
    }
}

static bool is_closed_ring(const setup_plan *plan, const planned_link *link)
{
    bool is_closed = link->ring && link->collides;
    for (uint32_t index = 0; is_closed && index < link->count; index++) {
        is_closed =
            chains_gap(plan, &plan->chains[link->chains[index]],
                       &plan->chains[link->chains[(index + 1) % link->count]]) < NARROW_LINK;
    }
    return is_closed;
}

static void mark_closed_rings(const setup_plan *plan)
{
    for (const planned_link *link = plan->links; link < plan->links + plan->link_count; link++) {
        const bool is_closed = is_closed_ring(plan, link);
        for (uint32_t index = 0; index < link->count; index++) {
            plan->chains[link->chains[index]].is_in_closed_ring |= is_closed;
        }
    }
}

/* How far the collider must shrink for each chain that meets it. */
static void measure_insets(const setup_plan *plan, const resting_lines *lines, uint32_t collider,
                           float *insets)
{
    for (uint32_t chain = 0; chain < plan->chain_count; chain++) {
        insets[chain] = 0;
    }
    for (const resting_line *line = lines->items; line < lines->items + lines->count; line++) {
        const float depth = line_depth(plan, line, collider, line->thinnest, line->thinnest);
        for (int end = 0; end < 2; end++) {
            insets[line->chains[end]] = fmaxf(insets[line->chains[end]], depth);
        }
    }
}

/* Linked chains go together, or the links between them would meet neither size. */
static void share_insets(const setup_plan *plan, float *insets)
{
    for (const planned_link *link = plan->links; link < plan->links + plan->link_count; link++) {
        float most = 0;
        for (uint32_t index = 0; index < link->count; index++) {
            most = fmaxf(most, insets[link->chains[index]]);
        }
        for (uint32_t index = 0; index < link->count; index++) {
            insets[link->chains[index]] = most;
        }
    }
}

static void shrink(fln_collider *shape, float inset)
{
    shape->radius -= inset;
    shape->end_radius -= inset;
    glm_vec3_subs(shape->extent, 2 * inset, shape->extent);
}

static void make_room(setup_plan *plan, uint32_t index, const float *insets)
{
    planned_collider *collider = &plan->colliders[index];
    const float radius = least_radius(&collider->shape);
    float shared_inset = 0;
    float core_inset = 0;
    for (uint32_t number = 0; number < plan->chain_count; number++) {
        planned_chain *chain = &plan->chains[number];
        if (!chain->meets[index]) {
            continue;
        }
        if (insets[number] <= MOST_SHARED_INSET * radius) {
            shared_inset = fmaxf(shared_inset, insets[number]);
            continue;
        }
        chain->meets[index] = false;
        if (insets[number] <= MOST_INSET * radius) {
            chain->meets[plan->collider_count] = true;
            core_inset = fmaxf(core_inset, insets[number]);
        }
    }
    if (core_inset > 0) {
        planned_collider *core = &plan->colliders[plan->collider_count++];
        *core = *collider;
        shrink(&core->shape, core_inset);
        if (is_collider_used(plan, index)) {
            core->name = arena_format(plan->memory, "%s_core", collider->name);
        }
    }
    shrink(&collider->shape, shared_inset);
}

/* A collider of the user's recipe cannot shrink, so a chain with bones inside it ignores it. */
static void ignore_if_inside(setup_plan *plan, uint32_t index, const float *insets)
{
    for (uint32_t number = 0; number < plan->chain_count; number++) {
        planned_chain *chain = &plan->chains[number];
        chain->meets[index] &= insets[number] <= THINNEST * chain->radius;
    }
}

static void thin_chains(setup_plan *plan, const resting_lines *lines, uint32_t collider)
{
    for (const resting_line *line = lines->items; line < lines->items + lines->count; line++) {
        for (int end = 0; end < 2; end++) {
            float *radius = &plan->chains[line->chains[end]].radius;
            while (*radius > line->thinnest &&
                   line_depth(plan, line, collider, *radius, *radius) > TOUCHING * plan->size) {
                *radius = fmaxf(line->thinnest, 0.9F * *radius);
            }
        }
    }
}

static bool is_clear(const setup_plan *plan, const resting_line *line)
{
    for (uint32_t index = 0; index < plan->collider_count; index++) {
        if (line_depth(plan, line, index, plan->chains[line->chains[0]].radius,
                       plan->chains[line->chains[1]].radius) > TOUCHING * plan->size) {
            return false;
        }
    }
    return true;
}

/* Thickens each chain that `grows` at one knot of its curve, until a line of it would touch. */
static void grow_knot(setup_plan *plan, const resting_lines *lines, int knot, bool *grows)
{
    for (uint32_t index = 0; index < plan->chain_count; index++) {
        planned_chain *chain = &plan->chains[index];
        float *share = &chain->radius_curve[knot].y;
        grows[index] &= GROWTH * *share * chain->radius <= chain->most_radius;
        *share *= grows[index] ? GROWTH : 1;
    }
    for (const resting_line *line = lines->items; line < lines->items + lines->count; line++) {
        if ((grows[line->chains[0]] || grows[line->chains[1]]) && !is_clear(plan, line)) {
            for (int end = 0; end < 2; end++) {
                const uint32_t index = line->chains[end];
                plan->chains[index].radius_curve[knot].y /= grows[index] ? GROWTH : 1;
                grows[index] = false;
            }
        }
    }
}

/* A collider lies inside the skin, and a chain's skin lies all round its bones. So a chain that can
 * reach more than the head keeps the distance from the body that it was modelled with. A closed
 * ring has its links for that, and would only stand off the legs. */
static void thicken_chains(setup_plan *plan, const resting_lines *lines)
{
    bool *grows = ARENA_NEW(plan->memory, bool, (size_t)RADIUS_KNOTS * plan->chain_count);
    for (uint32_t index = 0; grows && index < plan->chain_count; index++) {
        for (size_t knot = 1; knot < RADIUS_KNOTS; knot++) {
            grows[knot * plan->chain_count + index] =
                (regions_met(plan, &plan->chains[index]) & ~REGION_HEAD) &&
                !plan->chains[index].is_in_closed_ring;
        }
    }
    for (int round = 0; grows && round < GROWTH_ROUNDS; round++) {
        for (int knot = 1; knot < RADIUS_KNOTS; knot++) {
            grow_knot(plan, lines, knot, grows + (size_t)knot * plan->chain_count);
        }
    }
}

void plan_clearance(setup_plan *plan, const fln_recipe *recipe, const chain_set *bound)
{
    const resting_lines lines = list_lines(plan, recipe, bound);
    float *insets = ARENA_NEW(plan->memory, float, plan->chain_count);
    if (plan->memory->failed) {
        return;
    }
    free_cutting_links(plan, &lines);
    mark_closed_rings(plan);
    for (uint32_t index = 0, fitted = plan->collider_count; index < fitted; index++) {
        measure_insets(plan, &lines, index, insets);
        share_insets(plan, insets);
        const bool is_fixed = plan->colliders[index].origin == COLLIDER_FROM_RECIPE;
        (is_fixed ? ignore_if_inside : make_room)(plan, index, insets);
    }
    for (uint32_t index = 0; index < plan->collider_count; index++) {
        thin_chains(plan, &lines, index);
    }
    thicken_chains(plan, &lines);
}
