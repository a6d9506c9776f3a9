/* The contacts of whole bones with the colliders, as constraints for the two-way solver. */
#include "jiggle/kernels/nearby.h"
#include "jiggle/kernels/projection.h"

/* A root cannot leave a collider, so its bone is taken to be that much thinner there. */
LANE_INLINE swept_ball bone_line(const row *points)
{
    const row *parent = points->parent;
    return sweep_ball(parent->position, v3_sub(points->position, parent->position),
                      parent->radius - parent->solver.overlap, points->radius);
}

static vfloat root_overlap(const layout *lanes, const row *roots)
{
    const collider_list *list = &roots->bundle->colliders;
    vfloat overlap = vsplat(0);
    for (uint32_t i = 0; i < collider_count(lanes, list); i++) {
        const listed_collider listed = list->items[i];
        const lane_collider *shape = &lanes->colliders[listed.index];
        const separation apart = separate_roughly(shape, roots->position, roots->radius);
        const vmask is_inside =
            listed.lanes & vless(v3_square(apart.away), apart.reach * apart.reach);
        if (is_solid(shape) && vany(is_inside)) {
            const vfloat depth = touch_ball(shape, roots->position, roots->radius).depth;
            overlap = vselect(is_inside, vmax(depth, overlap), overlap);
        }
    }
    return overlap;
}

/* A capsule that holds all of a strand's bones. */
static swept_ball strand_bounds(const bundle *strands)
{
    const row *first = first_bone(strands);
    const vvec3 start = first->parent->position;
    vvec3 end = start;
    for (const row *points = first; points; points = points->child) {
        end = v3_select(points->is_live, points->position, end);
    }
    const swept_ball chord = sweep_ball(start, v3_sub(end, start), vsplat(0), vsplat(0));
    vfloat square = vsplat(0);
    vfloat radius = first->parent->radius;
    for (const row *points = first; points; points = points->child) {
        const vvec3 way = v3_sub(points->position, start);
        const vfloat along = vsaturate(v3_dot(way, chord.axis) * chord.inverse_square);
        const vfloat own = v3_square(v3_add_scaled(way, chord.axis, -along));
        square = vmax(vselect(points->is_live, own, vsplat(0)), square);
        radius = vmax(points->radius, radius);
    }
    return (swept_ball){start,     chord.axis,   radius + vsqrt(square),
                        vsplat(0), chord.square, chord.inverse_square};
}

void KERNEL(jiggle_find_clearances)(layout *lanes, vmask active)
{
    EACH_BUNDLE (strands, lanes) {
        row *points = strands->head;
        if (strands->is_branch) {
            points->solver.overlap = float_gather(&lanes->rows->solver.overlap, strands->forks);
        } else {
            points = points->child;
            points->solver.overlap = root_overlap(lanes, points);
        }
        if (points->child) {
            const swept_ball bounds = strand_bounds(strands);
            find_clearances(lanes, &strands->colliders, &bounds, active,
                            strands->head->solver.clear_until);
        }
        while ((points = points->child)) {
            points->solver.travel = vsplat(0);
            points->solver.pressure = vsplat(0);
        }
    }
}

LANE_INLINE void swap_lanes(vmask lanes, vfloat *one, vfloat *other)
{
    const vfloat old = *one;
    *one = vselect(lanes, *other, old);
    *other = vselect(lanes, old, *other);
}

/* Each lane's contacts are kept deepest first, so they do not depend on the other lanes'. */
LANE_INLINE void add_contact(constraint_list *list, vmask lanes, const contact *found,
                             vfloat stiffness)
{
    vvec3 normal = v3_only(lanes, found->normal);
    vfloat share = vselect(lanes, found->share, vsplat(0));
    vfloat need = vselect(lanes, found->depth, vsplat(-__builtin_inff()));
    EACH_CONSTRAINT (kept, list) {
        const vmask is_deeper = vgreater(need, kept->need);
        swap_lanes(is_deeper, &kept->normal.x, &normal.x);
        swap_lanes(is_deeper, &kept->normal.y, &normal.y);
        swap_lanes(is_deeper, &kept->normal.z, &normal.z);
        swap_lanes(is_deeper, &kept->share, &share);
        swap_lanes(is_deeper, &kept->need, &need);
        swap_lanes(is_deeper, &kept->stiffness, &stiffness);
    }
    if (list->count < MOST_BONE_CONTACTS) {
        bone_constraint *last = &list->items[list->count];
        last->normal = normal;
        last->share = share;
        last->need = need;
        last->stiffness = stiffness;
        list->count += vany(has_constraint(last));
    }
}

void KERNEL(jiggle_hand_contact)(layout *lanes, int32_t point, const handed_contact *handed)
{
    const point_place place = place_of_index(point);
    row *taker = &lanes->rows[place.row];
    const vmask own = vmask_from_bits(1U << place.column) & taker->swings;
    if (taker->kind == ROW_BONE) {
        const contact found = {v3_splat(handed->normal), vsplat(handed->need),
                               vsplat(handed->share)};
        add_contact(&taker->solver.contacts, own, &found, vsplat(handed->stiffness));
    }
}

/* The head keeps the clearances of whole strands. One that has used its own up takes one for each
 * bone, and is marked by -INFINITY. */
static void split_clearance(const layout *lanes, const bundle *strands, uint32_t place,
                            vmask splits)
{
    const vfloat never = vsplat(__builtin_inff());
    vfloat *whole = &strands->head->solver.clear_until[place];
    const vmask is_split = vequal(*whole, -never);
    const lane_collider *shape = &lanes->colliders[strands->colliders.items[place].index];
    for (row *points = first_bone(strands); points; points = points->child) {
        const swept_ball line = bone_line(points);
        vfloat *own = &points->solver.clear_until[place];
        *own = vselect(splits, points->solver.travel + least_gap(shape, &line),
                       vselect(is_split, *own, never));
    }
    *whole = vselect(splits, -never, *whole);
}

static uint32_t list_candidates(const layout *lanes, const bundle *strands, vmask wanted)
{
    vfloat reach = vsplat(-__builtin_inff());
    for (const row *points = first_bone(strands); points; points = points->child) {
        reach = vmax(points->solver.travel + CONTACT_MARGIN * points->solver.slop, reach);
    }
    const collider_list *list = &strands->colliders;
    uint32_t found = 0;
    for (uint32_t place = 0, count = collider_count(lanes, list); place < count; place++) {
        const vfloat whole = strands->head->solver.clear_until[place];
        const vmask is_near = wanted & vless(whole, reach);
        const vmask splits = is_near & vgreater(whole, vsplat(-__builtin_inff()));
        if (vany(splits)) {
            split_clearance(lanes, strands, place, splits);
        }
        list->candidates[found] = place;
        found += vany(is_near);
    }
    return found;
}

void KERNEL(jiggle_find_bone_contacts)(const layout *lanes, bundle *strands, vmask wanted,
                                       const solver_pass *pass)
{
    wanted &= vnot(strands->has_looked);
    strands->has_looked |= wanted;
    const uint32_t count = vany(wanted) ? list_candidates(lanes, strands, wanted) : 0;
    for (row *points = first_bone(strands); points && count > 0; points = points->child) {
        projection *own = &points->solver;
        collider_search search = {&strands->colliders,    0,           count,
                                  own->clear_until,       own->travel, CONTACT_MARGIN * own->slop,
                                  wanted & points->swings};
        for (nearby near; find_nearby(lanes, &search, &near);) {
            const swept_ball line = bone_line(points);
            contact found = touch_nearby(&search, &near, &line);
            found.depth -= pass->tolerance * own->slop;
            add_contact(&own->contacts, near.lanes, &found, vsplat(pass->stiffness));
        }
    }
}
