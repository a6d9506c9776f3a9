/* The search for the colliders that a row of lines may touch.
 *
 * A line has a clearance from each collider: the `travel` up to which it is known to be clear. Few
 * of a row's lines are near any one collider, so capsules that are near different lanes are blended
 * into one and tested together. The order in which a lane meets them does not depend on the others.
 */
#pragma once

#include "jiggle/kernels/shapes.h"

/* Beside a taper, the true gap is somewhat less than the one that is found. */
#define TRUSTED_GAP 0.75F

typedef struct collider_search {
    const candidate *next, *end;
    vfloat *clear_until;
    vfloat travel, margin;
    vmask wanted;
} collider_search;

typedef struct nearby {
    vmask lanes;
    vint places;                /* of each lane's clearance */
    const lane_collider *other; /* NULL for a `blend` */
    lane_collider blend;
} nearby;

LANE_INLINE void blend_capsule(vmask lanes, const lane_collider *capsule, lane_collider *blend)
{
    blend->tapers |= capsule->tapers;
    blend->start = v3_select(lanes, capsule->start, blend->start);
    blend->axis = v3_select(lanes, capsule->axis, blend->axis);
    blend->radius = vselect(lanes, capsule->radius, blend->radius);
    blend->taper = vselect(lanes, capsule->taper, blend->taper);
    blend->square = vselect(lanes, capsule->square, blend->square);
    blend->inverse_square = vselect(lanes, capsule->inverse_square, blend->inverse_square);
}

/* False when there are no more. */
LANE_INLINE bool find_nearby(collider_search *search, nearby *found)
{
    const vfloat reach = search->travel + search->margin;
    *found = (nearby){vmask_from_bits(0), .blend.kind = COLLIDER_ROUND};
    for (; search->next < search->end && !found->other; search->next++) {
        const uint32_t place = search->next->place;
        const vmask is_near = search->wanted & vless(search->clear_until[place], reach);
        if (!vany(is_near)) {
            continue;
        }
        const lane_collider *shape = search->next->shape;
        if (vany(is_round(shape) ? found->lanes & is_near : found->lanes)) {
            break;
        }
        if (is_round(shape)) {
            blend_capsule(vnot(found->lanes), shape, &found->blend);
        } else {
            found->other = shape;
        }
        found->places = vselect_int(found->lanes, found->places, vsplat_int((int32_t)place));
        found->lanes |= is_near;
    }
    return vany(found->lanes);
}

/* The narrow phase. It leaves in `lanes` those that are within the margin, and spares the others a
 * test until they have travelled as far as their gap (conservative advancement). */
LANE_INLINE contact touch_nearby(const collider_search *search, nearby *near,
                                 const swept_ball *line)
{
    const contact found = near->other
                              ? touch_line(near->other, line)
                              : touch_at(&near->blend, line, find_closest(&near->blend, line));
    const vmask touches = vgreater(found.depth, -search->margin);
    scatter(search->clear_until, near->places * LANES + vlane_index(),
            search->travel - TRUSTED_GAP * found.depth, near->lanes & vnot(touches));
    near->lanes &= touches;
    return found;
}
