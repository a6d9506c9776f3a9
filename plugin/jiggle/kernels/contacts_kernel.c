/* The contacts of whole bones with the colliders, as constraints for the two-way solver. */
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

/* The strands that have to be looked at bone by bone, by their clearance as a whole. */
LANE_INLINE vmask is_close(const bundle *strands, vfloat clearance)
{
    return vless(clearance, 2 * CONTACT_MARGIN * first_bone(strands)->solver.slop);
}

/* The head keeps the clearances of the whole strands. */
static void find_strand_clearances(const layout *lanes, const bundle *strands, vmask active)
{
    const collider_list *list = &strands->colliders;
    const swept_ball bounds = strand_bounds(strands);
    vfloat *wholes = strands->head->solver.clear_until;
    find_clearances(lanes, list, &bounds, active, wholes);
    for (uint32_t i = 0, count = collider_count(lanes, list); i < count; i++) {
        const vmask close = is_close(strands, wholes[i]);
        if (!vany(close)) {
            continue;
        }
        const lane_collider *shape = &lanes->colliders[list->items[i].index];
        for (row *points = first_bone(strands); points; points = points->child) {
            const swept_ball line = bone_line(points);
            points->solver.clear_until[i] = vselect(close, least_gap(shape, &line), wholes[i]);
        }
    }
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
            find_strand_clearances(lanes, strands, active);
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

LANE_INLINE vfloat contact_reach(const row *points)
{
    return points->solver.travel + CONTACT_MARGIN * points->solver.slop;
}

/* The narrow phase. */
LANE_INLINE void find_contact(const lane_collider *shape, row *points, vmask is_near,
                              const solver_pass *pass)
{
    const swept_ball line = bone_line(points);
    contact found = touch_line(shape, &line);
    is_near &= vgreater(found.depth, -CONTACT_MARGIN * points->solver.slop);
    found.depth -= pass->tolerance * points->solver.slop;
    add_contact(&points->solver.contacts, is_near, &found, vsplat(pass->stiffness));
}

void KERNEL(jiggle_find_bone_contacts)(const layout *lanes, const bundle *strands,
                                       const solver_pass *pass)
{
    vfloat reach = vsplat(-__builtin_inff());
    for (const row *points = first_bone(strands); points; points = points->child) {
        reach = vmax(contact_reach(points), reach);
    }
    const collider_list *list = &strands->colliders;
    const vfloat *wholes = strands->head->solver.clear_until;
    for (uint32_t i = 0, count = collider_count(lanes, list); i < count; i++) {
        if (!vany(vless(wholes[i], reach))) {
            continue;
        }
        const lane_collider *shape = &lanes->colliders[list->items[i].index];
        const bool has_own = vany(is_close(strands, wholes[i]));
        for (row *points = first_bone(strands); points; points = points->child) {
            const vfloat clearance = has_own ? points->solver.clear_until[i] : wholes[i];
            const vmask is_near = points->swings & vless(clearance, contact_reach(points));
            if (vany(is_near)) {
                find_contact(shape, points, is_near, pass);
            }
        }
    }
}
