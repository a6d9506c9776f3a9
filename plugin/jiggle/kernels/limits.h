/* The cones and the hinge that a bone's direction is kept in. */
#pragma once

#include "jiggle/kernels/layout.h"

LANE_INLINE bool has_angle_limits(const bundle *strands)
{
    return strands->has_limits || strands->has_bend_limits || strands->has_hinges;
}

LANE_INLINE vvec3 keep_on_hinge(const hinge_limit *hinge, vvec3 direction, vmask wanted)
{
    const vvec3 flat = v3_add_scaled(direction, hinge->normal, -v3_dot(direction, hinge->normal));
    const vvec3 in_plane =
        v3_select(vgreater(v3_square(flat), vsplat(1e-8F)), v3_normalize(flat), hinge->middle);
    wanted &= hinge->applies;
    return v3_select(wanted, keep_in_cone(in_plane, hinge->middle, hinge->cosine, wanted),
                     direction);
}

/* The animated direction as the parent carries it: by its last turn, and on by the shortest arc to
 * its direction, as two reflections. That arc is small, even where the parent has reversed. */
LANE_INLINE vvec3 unbent(const row *points)
{
    const row *parent = points->parent;
    const vvec3 last = vq_rotate(parent->turn, parent->aim);
    const vvec3 own = vq_rotate(parent->turn, points->aim);
    const vvec3 half = v3_add(last, parent->direction);
    const vfloat across = v3_dot(own, half) / vmax(0.5F * v3_square(half), vsplat(1e-6F));
    const vvec3 turned = v3_add_scaled(v3_add_scaled(own, half, -across), parent->direction,
                                       2.0F * v3_dot(own, last));
    return v3_direction(turned, parent->direction);
}

LANE_INLINE bool can_bend(const row *points)
{
    return points->bundle->has_bend_limits && points->parent->kind == ROW_BONE;
}
