/* Chains are modelled close to the body, so fitted colliders often overlap them at rest. A collider
 * is carved until a thin chain is clear, and the chain then thickens as far as it stays clear. */
#include "setup/resting_lines.h"

#include <math.h>

#define MOST_SHARED_INSET 0.25F /* of a radius; chains that need more get a smaller twin */
#define MOST_INSET 0.65F        /* those that need more still do not meet it */
#define MOST_LINK_INSET 0.12F   /* links across a wide gap that need more do not collide */
#define NARROW_LINK 50.0F       /* degrees; across less, a straight link stays close to the cloth */
#define LEAST_LEFT 0.3F         /* of a radius, after carving */
#define GROWTH 1.12F

enum { GROWTH_ROUNDS = 14, CARVING_PASSES = 4, CARVING_STEPS = 4 };

static float least_radius(const fln_collider *shape)
{
    return shape->shape == FLN_SHAPE_BOX ? glm_vec3_min((float *)shape->extent) / 2
                                         : fminf(shape->radius, shape->end_radius);
}

/* Across a wide gap a straight link may cut through the body, where the cloth goes round it. */
static void free_cutting_links(const setup_plan *plan, const resting_lines *lines)
{
    for (const resting_line *line = lines->items; line < lines->items + lines->count; line++) {
        if (!line->link || chain_varies(plan, &plan->chains[line->chains[0]], VARY_LINKS) > 0 ||
            chains_gap(plan, &plan->chains[line->chains[0]], &plan->chains[line->chains[1]]) <
                NARROW_LINK) {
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

/* Takes from a collider all that the lines which meet it lie in. */
static void carve(setup_plan *plan, const resting_lines *lines, uint32_t collider)
{
    fln_collider *shape = &plan->colliders[collider].shape;
    const float least = LEAST_LEFT * least_radius(shape);
    for (int pass = 0; shape->shape == FLN_SHAPE_CAPSULE && pass < CARVING_PASSES; pass++) {
        for (resting_line *line = lines->items; line < lines->items + lines->count; line++) {
            float radii[2] = {line->thinnest, line->thinnest};
            line_taper(plan, line, radii);
            for (int step = 0; line_meets(plan, line, collider) && step <= CARVING_STEPS; step++) {
                const float along = (float)step / CARVING_STEPS;
                vec3 centre;
                glm_vec3_lerp(line->ends[0], line->ends[1], along, centre);
                capsule_carve(shape, centre,
                              glm_lerp(radii[0], radii[1], along) + MARGIN * plan->size, least);
            }
        }
    }
    float inset = 0;
    for (const resting_line *line = lines->items; line < lines->items + lines->count; line++) {
        inset = fmaxf(inset, line_depth(plan, line, collider, line->thinnest, line->thinnest));
    }
    shape_grow(shape, -fminf(inset, 0.9F * least_radius(shape)));
}

static void make_room(setup_plan *plan, const resting_lines *lines, uint32_t index,
                      const float *insets)
{
    planned_collider *collider = &plan->colliders[index];
    const fln_collider *shape = &collider->shape;
    const float radius = shape->shape == FLN_SHAPE_BOX ? least_radius(shape)
                                                       : (shape->radius + shape->end_radius) / 2;
    for (uint32_t number = 0; number < plan->chain_count; number++) {
        planned_chain *chain = &plan->chains[number];
        if (chain->meets[index] && insets[number] > MOST_SHARED_INSET * radius) {
            chain->meets[index] = false;
            chain->meets[plan->collider_count] = insets[number] <= MOST_INSET * radius;
        }
    }
    if (is_collider_used(plan, plan->collider_count)) {
        planned_collider *core = &plan->colliders[plan->collider_count++];
        *core = *collider;
        carve(plan, lines, plan->collider_count - 1);
        if (is_collider_used(plan, index)) {
            core->name = arena_format(plan->memory, "%s_core", collider->name);
        }
    }
    carve(plan, lines, index);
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
        const float most =
            (knot == RADIUS_KNOTS - 1 ? chain->most_end_radius : chain->most_radius) *
            (1 + chain_varies(plan, chain, VARY_THICKNESS));
        grows[index] &= GROWTH * *share * chain->radius <= most;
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
 * ring has its links for that, and would only stand off the legs, unless the trials say otherwise.
 */
static void thicken_chains(setup_plan *plan, const resting_lines *lines)
{
    bool *grows = ARENA_NEW(plan->memory, bool, (size_t)RADIUS_KNOTS * plan->chain_count);
    for (uint32_t index = 0; grows && index < plan->chain_count; index++) {
        for (size_t knot = 1; knot < RADIUS_KNOTS; knot++) {
            grows[knot * plan->chain_count + index] =
                chain_varies(plan, &plan->chains[index], VARY_THICKNESS) > 0 ||
                ((regions_met(plan, &plan->chains[index]) & ~REGION_HEAD) &&
                 !plan->chains[index].is_in_closed_ring);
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
    const resting_lines lines = resting_lines_list(plan, recipe, bound);
    float *insets = ARENA_NEW(plan->memory, float, plan->chain_count);
    if (plan->memory->failed) {
        return;
    }
    free_cutting_links(plan, &lines);
    mark_closed_rings(plan);
    for (uint32_t index = 0, fitted = plan->collider_count; index < fitted; index++) {
        measure_insets(plan, &lines, index, insets);
        share_insets(plan, insets);
        if (plan->colliders[index].origin == COLLIDER_FROM_RECIPE) {
            ignore_if_inside(plan, index, insets);
        } else {
            make_room(plan, &lines, index, insets);
        }
    }
    for (uint32_t index = 0; index < plan->collider_count; index++) {
        thin_chains(plan, &lines, index);
    }
    thicken_chains(plan, &lines);
}
