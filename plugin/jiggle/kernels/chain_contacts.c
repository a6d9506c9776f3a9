#include "jiggle/kernels/chain_contacts.h"

#include "jiggle/kernels/shapes.h"

#include <math.h>

/* Lines that are clear by less than this share of their two radii are listed. */
#define MARGIN 1.0F
/* Lines that are modelled nearer than their radii keep this share of that distance. */
#define KEPT_REST_DISTANCE 0.9F
/* Lines that are modelled nearer than this share of their radii cross already, and are let be. */
#define LEAST_REST_DISTANCE 0.2F

/* Where a field of the points is. */
#define POSITION offsetof(meeting_point, position)
#define BEFORE offsetof(meeting_point, before)
#define REST offsetof(meeting_point, rest)

static vvec3 place_on(const meeting_plan *plan, const meeting_line *line, size_t field, float share)
{
    const vvec3 from =
        v3_splat((const float *)((const char *)&plan->points[line->ends[0]] + field));
    const vvec3 to = v3_splat((const float *)((const char *)&plan->points[line->ends[1]] + field));
    return v3_mix(from, to, share);
}

static vvec3 separation_at(const meeting_plan *plan, const chain_contact *found, size_t field)
{
    return v3_sub(place_on(plan, found->lines[0], field, found->shares[0]),
                  place_on(plan, found->lines[1], field, found->shares[1]));
}

/* Sets the contact's shares to where its lines come closest, and returns their separation there. */
static vvec3 find_shares(const meeting_plan *plan, chain_contact *found, size_t field)
{
    swept_ball lines[2];
    for (int i = 0; i < 2; i++) {
        const vvec3 start = place_on(plan, found->lines[i], field, 0);
        lines[i] =
            sweep_ball(start, v3_sub(place_on(plan, found->lines[i], field, 1), start), 0, 0);
    }
    const lane_collider other = {.start = lines[1].start,
                                 .axis = lines[1].axis,
                                 .square = lines[1].square,
                                 .inverse_square = lines[1].inverse_square};
    const closest_pair closest = find_closest(&other, &lines[0]);
    found->shares[0] = closest.share;
    found->shares[1] = closest.along;
    return separation_at(plan, found, field);
}

static float radii_at(const meeting_plan *plan, const chain_contact *found, bool at_rest)
{
    float sum = 0;
    for (int i = 0; i < 2; i++) {
        const meeting_point *from = &plan->points[found->lines[i]->ends[0]];
        const meeting_point *to = &plan->points[found->lines[i]->ends[1]];
        sum += at_rest ? vmix(from->rest_radius, to->rest_radius, found->shares[i])
                       : vmix(from->radius, to->radius, found->shares[i]);
    }
    return sum;
}

/* The share of their radii that the two lines keep, so that the modelled shape is clear. */
static float room_at_rest(const meeting_plan *plan, const chain_contact *found)
{
    chain_contact at_rest = *found;
    const float distance = v3_length(find_shares(plan, &at_rest, REST));
    return vmin(KEPT_REST_DISTANCE * distance / radii_at(plan, found, true), 1);
}

/* Thin lines can pass right through each other in a substep. Then the way out is back. */
static bool have_crossed(const chain_contact *found, vvec3 now, vvec3 before, vvec3 *normal)
{
    if (!(v3_dot(now, before) < 0)) {
        return false;
    }
    const float *shares = found->shares;
    if (shares[0] > 0 && shares[0] < 1 && shares[1] > 0 && shares[1] < 1) {
        *normal = v3_scale(*normal, -1);
        return true;
    }
    const vvec3 way = v3_normalize(v3_sub(now, before));
    if (v3_square(v3_cross(now, way)) > found->reach * found->reach) {
        return false;
    }
    *normal = v3_normalize(before);
    return true;
}

static bool find_chain_contact(const meeting_plan *plan, chain_contact *found)
{
    const vvec3 now = find_shares(plan, found, POSITION);
    const vvec3 before = separation_at(plan, found, BEFORE);
    vvec3 normal = v3_direction(now, v3_normalize(before));
    found->reach = radii_at(plan, found, false);
    if (!have_crossed(found, now, before, &normal) &&
        !(v3_length(now) < found->reach * (1 + MARGIN))) {
        return false;
    }
    const float room = room_at_rest(plan, found);
    found->reach *= room;
    v3_store(found->normal, 1, normal);
    return room > LEAST_REST_DISTANCE;
}

static void bound_line(const meeting_plan *plan, meeting_line *line)
{
    const meeting_point *from = &plan->points[line->ends[0]];
    const meeting_point *to = &plan->points[line->ends[1]];
    const vvec3 ends[2] = {v3_splat(from->position), v3_splat(to->position)};
    const float move = vmax(v3_length(v3_sub(ends[0], v3_splat(from->before))),
                            v3_length(v3_sub(ends[1], v3_splat(to->before))));
    v3_store(line->centre, 1, v3_mix(ends[0], ends[1], 0.5F));
    line->reach = 0.5F * v3_length(v3_sub(ends[1], ends[0])) + move +
                  (1 + MARGIN) * vmax(from->radius, to->radius);
}

static void bound_chain_lines(const meeting_plan *plan, meeting_chain *chain)
{
    for (int axis = 0; axis < 3; axis++) {
        chain->low[axis] = INFINITY;
        chain->high[axis] = -INFINITY;
    }
    for (uint32_t i = 0; i < chain->line_count; i++) {
        meeting_line *line = &plan->lines[chain->first_line + i];
        bound_line(plan, line);
        for (int axis = 0; axis < 3; axis++) {
            chain->low[axis] = vmin(line->centre[axis] - line->reach, chain->low[axis]);
            chain->high[axis] = vmax(line->centre[axis] + line->reach, chain->high[axis]);
        }
    }
}

static bool is_in_box(const meeting_line *line, const meeting_chain *chain)
{
    bool is_in = true;
    for (int axis = 0; axis < 3; axis++) {
        is_in &= line->centre[axis] + line->reach > chain->low[axis] &&
                 line->centre[axis] - line->reach < chain->high[axis];
    }
    return is_in;
}

/* Links lie side by side where garments do, so bones alone keep those apart. */
static bool may_touch(const meeting_line *one, const meeting_line *other)
{
    const float reach = one->reach + other->reach;
    return v3_square(v3_sub(v3_splat(one->centre), v3_splat(other->centre))) < reach * reach &&
           !(one->is_link && other->is_link);
}

static void find_contacts_of_line(const meeting_plan *plan, const meeting_line *line,
                                  const meeting_chain *chain, chain_contact_list *found)
{
    const meeting_line *other = plan->lines + chain->first_line;
    for (uint32_t i = 0; i < chain->line_count && found->count < plan->most_contacts;
         i++, other++) {
        if (may_touch(line, other)) {
            found->items[found->count] = (chain_contact){{line, other}};
            found->count += find_chain_contact(plan, &found->items[found->count]);
        }
    }
}

void chain_contacts_find(const meeting_plan *plan, chain_contact_list *found)
{
    found->count = 0;
    for (uint32_t i = 0; i < plan->chain_count; i++) {
        bound_chain_lines(plan, &plan->chains[i]);
    }
    for (const chain_pair *pair = plan->pairs; pair < plan->pairs + plan->pair_count; pair++) {
        const meeting_chain *one = &plan->chains[pair->chains[0]];
        const meeting_chain *other = &plan->chains[pair->chains[1]];
        for (uint32_t i = 0; i < one->line_count; i++) {
            const meeting_line *line = &plan->lines[one->first_line + i];
            if (is_in_box(line, other)) {
                find_contacts_of_line(plan, line, other, found);
            }
        }
    }
}
