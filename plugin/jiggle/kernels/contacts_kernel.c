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
        for (int i = 0; i < STRAND_BLENDS; i++) {
            strands->blends[i].lanes = vmask_from_bits(0);
            strands->blends[i].shape.tapers = false;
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

/* Gives each bone of the `fresh` strands a clearance of its own. The `old` ones have theirs. */
static void split_clearance(const bundle *strands, candidate near, vmask fresh, vmask old)
{
    for (row *points = first_bone(strands); points; points = points->child) {
        const swept_ball line = bone_line(points);
        vfloat *own = &points->solver.clear_until[near.place];
        *own = vselect(fresh, points->solver.travel + least_gap(near.shape, &line),
                       vselect(old, *own, vsplat(__builtin_inff())));
    }
}

/* Returns the lanes for which there was room. */
LANE_INLINE vmask blend_in(strand_blend *blends, const lane_collider *capsule, vmask wanted)
{
    vmask left = wanted;
    for (strand_blend *blend = blends; blend < blends + STRAND_BLENDS; blend++) {
        const vmask takes = left & vnot(blend->lanes);
        blend_capsule(takes, capsule, &blend->shape);
        blend->lanes |= takes;
        left &= vnot(takes);
    }
    return wanted & vnot(left);
}

/* The head keeps the clearances of whole strands. One that is used up is split into those of the
 * bones: in a blend, and it becomes INFINITY, or else in its own place, and it becomes -INFINITY.
 * Returns the end of the candidates. */
static const candidate *list_candidates(const layout *lanes, const bundle *strands, vmask wanted)
{
    const vfloat never = vsplat(__builtin_inff());
    vfloat reach = -never;
    for (const row *points = first_bone(strands); points; points = points->child) {
        reach = vmax(points->solver.travel + CONTACT_MARGIN * points->solver.slop, reach);
    }
    vmask were_blended[STRAND_BLENDS];
    for (int i = 0; i < STRAND_BLENDS; i++) {
        were_blended[i] = strands->blends[i].lanes;
    }
    const collider_list *list = &strands->colliders;
    const uint32_t count = collider_count(lanes, list);
    candidate *end = list->candidates;
    for (uint32_t place = 0; place < count; place++) {
        vfloat *whole = &strands->head->solver.clear_until[place];
        vmask is_near = wanted & vless(*whole, reach);
        if (!vany(is_near)) {
            continue;
        }
        *end = (candidate){&lanes->colliders[list->items[place].index], place};
        const vmask old = vequal(*whole, -never);
        if (is_round(end->shape) && vany(is_near & vnot(old))) {
            const vmask blended = blend_in(strands->blends, end->shape, is_near & vnot(old));
            *whole = vselect(blended, never, *whole);
            is_near &= vnot(blended);
        }
        if (vany(is_near & vnot(old))) {
            split_clearance(strands, *end, is_near & vnot(old), old);
            *whole = vselect(is_near, -never, *whole);
        }
        end += vany(is_near);
    }
    for (uint32_t i = 0; i < STRAND_BLENDS; i++) {
        const strand_blend *blend = &strands->blends[i];
        const vmask fresh = blend->lanes & vnot(were_blended[i]);
        *end = (candidate){&blend->shape, count + i};
        if (vany(fresh)) {
            split_clearance(strands, *end, fresh, were_blended[i]);
        }
        end += vany(blend->lanes & wanted);
    }
    return end;
}

void KERNEL(jiggle_find_bone_contacts)(const layout *lanes, bundle *strands, vmask wanted,
                                       const solver_pass *pass)
{
    wanted &= vnot(strands->has_looked);
    strands->has_looked |= wanted;
    const candidate *first = strands->colliders.candidates;
    const candidate *end = vany(wanted) ? list_candidates(lanes, strands, wanted) : first;
    for (row *points = first_bone(strands); points && end > first; points = points->child) {
        projection *own = &points->solver;
        collider_search search = {first,
                                  end,
                                  own->clear_until,
                                  own->travel,
                                  CONTACT_MARGIN * own->slop,
                                  wanted & points->swings};
        for (nearby near; find_nearby(&search, &near);) {
            const swept_ball line = bone_line(points);
            contact found = touch_nearby(&search, &near, &line);
            found.depth -= pass->tolerance * own->slop;
            add_contact(&own->contacts, near.lanes, &found, vsplat(pass->stiffness));
        }
    }
}
