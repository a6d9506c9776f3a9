/* The links between joints: their lengths and their contacts.
 *
 * A sheet's many links hold their lengths in the prediction, as XPBD constraints. A link between
 * two bones may carry a chain's whole weight, so its length is a constraint of the two-way solver.
 */
#include "jiggle/kernels/nearby.h"
#include "jiggle/kernels/projection.h"
#include "jiggle/kernels/transfer.h"

enum { LENGTH_ROUNDS = 4 };

/* How easily a bone's end moves along the bone, beside 1 for across it. */
#define LEAST_MOBILITY 0.15F
/* As the share of its bone's length by which it moves a point in a step. */
#define GREATEST_SPRING_FORCE 0.2F

static void scatter_vector(vvec3 *field, vint index, vvec3 value, vmask wanted)
{
    scatter(&field->x, index, value.x, wanted);
    scatter(&field->y, index, value.y, wanted);
    scatter(&field->z, index, value.z, wanted);
}

static void hold_length(const layout *lanes, link_row *links)
{
    vvec3 *goals = &lanes->rows->goal;
    const vvec3 one = row_gather(goals, links->ends[0].point);
    const vvec3 other = row_gather(goals, links->ends[1].point);
    const vvec3 across = v3_sub(other, one);
    const vfloat length = v3_length(across);
    const vfloat stretch = vmax(length - links->rest_length * (1.0F + links->slack), vsplat(0));
    /* A share of the squeeze for each step, and so a smaller one for each round. */
    const vfloat softness =
        vselect(vequal(links->compression, vsplat(1)), vsplat(1), vsplat(1.0F / LENGTH_ROUNDS));
    const vfloat squeeze =
        vmin(length - links->rest_length, vsplat(0)) * links->compression * softness;
    const vfloat give = 2.0F + links->compliance;
    const vfloat change =
        vmax((stretch - links->compliance * links->tension) / give, -links->tension);
    links->tension += change;
    const vvec3 pull = v3_scale(v3_normalize(across), change + squeeze / give);
    scatter_vector(goals, links->ends[0].point, v3_add(one, pull), links->holds);
    scatter_vector(goals, links->ends[1].point, v3_sub(other, pull), links->holds);
}

static vfloat rest_length_of(const layout *lanes, const link_row *links)
{
    const vvec3 *animated = &lanes->rows->frame.origin;
    const vfloat posed = v3_length(v3_sub(row_gather(animated, links->ends[1].point),
                                          row_gather(animated, links->ends[0].point)));
    const vfloat size = lanes->follows_scale && vany(links->has_length)
                            ? float_gather(&lanes->rows->size, links->ends[0].point)
                            : vsplat(1);
    return vselect(links->has_length, links->length * size, posed);
}

void KERNEL(jiggle_solve_link_lengths)(layout *lanes)
{
    if (lanes->link_row_count == 0) {
        return;
    }
    link_row *const end = lanes->link_rows + lanes->link_row_count;
    for (link_row *links = lanes->link_rows; links < end; links++) {
        links->rest_length = rest_length_of(lanes, links);
        links->tension = vsplat(0);
    }
    for (int round = 0; round < LENGTH_ROUNDS; round++) {
        for (link_row *links = lanes->link_rows; links < end; links++) {
            if (vany(links->holds)) {
                hold_length(lanes, links);
            }
        }
    }
}

/* Lane by lane, since few are wanted after the first pass. */
static void place_lines(const layout *lanes, link_row *links, vmask wanted)
{
    const vfloat *const fields[] = {&lanes->rows->position.x, &lanes->rows->position.y,
                                    &lanes->rows->position.z, &lanes->rows->radius};
    EACH_LANE (lane, vmask_bits(wanted)) {
        const float along = FLOAT_LANE(links->along, lane);
        for (link_end *end = links->ends; end < links->ends + 2; end++) {
            for (size_t i = 0; i < COUNT_OF(fields); i++) {
                const float start = FLOAT_LANE(*fields[i], INT_LANE(end->parent, lane));
                FLOAT_LANE(end->ball[i], lane) =
                    start + (FLOAT_LANE(*fields[i], INT_LANE(end->point, lane)) - start) * along;
            }
        }
    }
}

LANE_INLINE swept_ball link_line(const link_row *links)
{
    const vfloat *one = links->ends[0].ball;
    const vfloat *other = links->ends[1].ball;
    const vvec3 start = {one[0], one[1], one[2]};
    return sweep_ball(start, v3_sub((vvec3){other[0], other[1], other[2]}, start), one[3],
                      other[3]);
}

static bool can_collide(const layout *lanes, const link_row *links)
{
    return vany(links->collides) && collider_count(lanes, &links->colliders) > 0;
}

void KERNEL(jiggle_find_link_clearances)(layout *lanes, vmask active)
{
    for (uint32_t index = 0; index < lanes->link_row_count; index++) {
        link_row *links = &lanes->link_rows[index];
        if (!can_collide(lanes, links)) {
            continue;
        }
        place_lines(lanes, links, links->collides);
        const swept_ball line = link_line(links);
        const collider_list *list = &links->colliders;
        find_clearances(lanes, list, &line, active & links->collides, links->clear_until);
        for (uint32_t i = 0; i < collider_count(lanes, list); i++) {
            if (!is_solid(&lanes->colliders[list->items[i].index])) {
                links->clear_until[i] = vsplat(__builtin_inff());
            }
        }
    }
}

LANE_INLINE handed_contact lane_of(const bone_constraint *found, uint32_t lane)
{
    return (handed_contact){{FLOAT_LANE(found->normal.x, lane), FLOAT_LANE(found->normal.y, lane),
                             FLOAT_LANE(found->normal.z, lane)},
                            FLOAT_LANE(found->share, lane),
                            FLOAT_LANE(found->need, lane),
                            FLOAT_LANE(found->stiffness, lane)};
}

/* Each end takes a part of the depth: more if the contact is near it, and if it can move that way.
 */
static void hand_to_ends(layout *lanes, const link_row *links, uint32_t lane, handed_contact found)
{
    const vvec3 *directions = &lanes->rows->direction;
    const float shares[2] = {1 - found.share, found.share};
    float parts[2];
    for (int i = 0; i < 2; i++) {
        const int32_t end = INT_LANE(links->ends[i].point, lane);
        const float along_bone = found.normal[0] * FLOAT_LANE(directions->x, end) +
                                 found.normal[1] * FLOAT_LANE(directions->y, end) +
                                 found.normal[2] * FLOAT_LANE(directions->z, end);
        parts[i] = shares[i] * (1 + LEAST_MOBILITY - along_bone * along_bone);
    }
    const float need = found.need / (parts[0] * shares[0] + parts[1] * shares[1]);
    for (int i = 0; i < 2; i++) {
        handed_contact own = found;
        own.share = FLOAT_LANE(links->along, lane);
        own.need = need > 0 ? need * parts[i] : found.need;
        own.stiffness *= shares[i];
        if (shares[i] > 0) {
            KERNEL(jiggle_hand_contact)(lanes, INT_LANE(links->ends[i].point, lane), &own);
        }
    }
}

static void find_contacts_of_row(layout *lanes, link_row *links, const solver_pass *pass)
{
    const vfloat *travels = &lanes->rows->solver.travel;
    const vfloat travel = pass->index == 0 ? vsplat(0)
                                           : float_gather(travels, links->ends[0].point) +
                                                 float_gather(travels, links->ends[1].point);
    const collider_list *list = &links->colliders;
    const vfloat margin = CONTACT_MARGIN * links->slop;
    candidate *end = list->candidates;
    vmask any_near = vmask_from_bits(0);
    for (uint32_t i = 0, count = collider_count(lanes, list); i < count; i++) {
        const vmask is_near = vless(links->clear_until[i], travel + margin);
        *end = (candidate){&lanes->colliders[list->items[i].index], i};
        end += vany(is_near);
        any_near |= is_near;
    }
    collider_search search = {list->candidates, end,    links->clear_until,
                              travel,           margin, links->collides};
    if (pass->index > 0) {
        place_lines(lanes, links, any_near);
    }
    for (nearby near; find_nearby(&search, &near);) {
        const swept_ball line = link_line(links);
        const contact touch = touch_nearby(&search, &near, &line);
        const bone_constraint found = {touch.normal, touch.share,
                                       touch.depth - pass->tolerance * links->slop,
                                       vsplat(pass->stiffness), near.lanes};
        EACH_LANE (lane, vmask_bits(near.lanes)) {
            hand_to_ends(lanes, links, lane, lane_of(&found, lane));
        }
    }
}

static vvec3 far_ends(const layout *lanes, const link_row *links)
{
    lane_addresses anchors;
    find_addresses(&lanes->placements, &links->anchors, &anchors);
    return v3_select(links->is_anchored, load_vector(&anchors, offsetof(matrix, columns[3])),
                     row_gather(&lanes->rows->position, links->ends[1].point));
}

static void hand_over(layout *lanes, vint points, const bone_constraint *found, vmask wanted)
{
    EACH_LANE (lane, vmask_bits(wanted)) {
        const handed_contact handed = lane_of(found, lane);
        KERNEL(jiggle_hand_contact)(lanes, INT_LANE(points, lane), &handed);
    }
}

/* Each end that swings takes `pull` as a contact, the second one the other way round. */
static void hand_to_both(layout *lanes, const link_row *links, bone_constraint pull, vmask wanted)
{
    hand_over(lanes, links->ends[0].point, &pull, wanted);
    pull.normal = v3_scale(pull.normal, vsplat(-1));
    hand_over(lanes, links->ends[1].point, &pull, wanted & vnot(links->is_anchored));
}

/* A link between two bones pulls or, if it is too short, pushes. It is a spring up to a greatest
 * force, and rigid beyond. The spring acts once, since every further pass would make it stiffer. */
static void hold_bones(layout *lanes, const link_row *links, const solver_pass *pass)
{
    const vvec3 across =
        v3_sub(far_ends(lanes, links), row_gather(&lanes->rows->position, links->ends[0].point));
    const vfloat length = v3_length(across);
    const vfloat rest_length = rest_length_of(lanes, links);
    const vmask pushes = vless(length, rest_length) & vgreater(links->compression, vsplat(0));
    const vmask acts = links->joins_bones & pass->active & vgreater(length, links->slop);
    const vvec3 normal = v3_scale(across, vselect(pushes, vsplat(-1), vsplat(1)) / length);
    /* These are for one end. Two that swing each go half of the way. */
    const vfloat ends = vselect(links->is_anchored, vsplat(1), vsplat(2));
    const vfloat need =
        vselect(pushes, rest_length - length, length - rest_length * (1.0F + links->slack)) / ends;
    const vfloat compliance =
        vselect(pushes, (links->compliance + ends) / links->compression - ends, links->compliance) /
        ends;
    const vfloat give = compliance * GREATEST_SPRING_FORCE *
                        float_gather(&lanes->rows->length, links->ends[0].point);
    if (pass->index == 0) {
        const vfloat spring_need = vmin(need, give) / (1 + OVERSHOOT / pass->stiffness);
        hand_to_both(lanes, links,
                     (bone_constraint){normal, vsplat(1), spring_need, 1.0F / compliance},
                     acts & vgreater(compliance * pass->stiffness, vsplat(1)));
    }
    hand_to_both(lanes, links,
                 (bone_constraint){normal, vsplat(1), need - give - pass->tolerance * links->slop,
                                   vsplat(pass->stiffness)},
                 acts);
}

void KERNEL(jiggle_find_link_contacts)(layout *lanes, const solver_pass *pass)
{
    for (uint32_t i = 0; i < lanes->link_row_count; i++) {
        if (pass->has_limits && vany(lanes->link_rows[i].joins_bones)) {
            hold_bones(lanes, &lanes->link_rows[i], pass);
        }
        if (can_collide(lanes, &lanes->link_rows[i])) {
            find_contacts_of_row(lanes, &lanes->link_rows[i], pass);
        }
    }
}
