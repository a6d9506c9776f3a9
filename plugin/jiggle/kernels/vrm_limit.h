/* The joint limits of VRMC_springBone_limit. In a limit's own space the bone rests along +Y, pitch
 * turns it about X and yaw moves it toward X. A hinge is a spherical limit with no yaw. */
#pragma once

#include "jiggle/kernels/layout.h"

LANE_INLINE vvec3 within_pitch_and_yaw(const joint_limit *limit, vvec3 direction)
{
    const vfloat side = vclamp(direction.x, 0.0F - limit->yaw_sine, limit->yaw_sine);
    const vvec3 up = {vsplat(0), vsplat(1), vsplat(0)};
    const vvec3 flat = v3_direction((vvec3){vsplat(0), direction.y, direction.z}, up);
    const vvec3 at_limit = {vsplat(0), limit->cosine, vsign(flat.z) * limit->sine};
    const vvec3 pitched = v3_select(vless(flat.y, limit->cosine), at_limit, flat);
    const vfloat rest = vsqrt(vmax(1.0F - side * side, vsplat(0)));
    return (vvec3){side, rest * pitched.y, rest * pitched.z};
}

LANE_INLINE vvec3 within_cone(const joint_limit *limit, vvec3 direction)
{
    const vvec3 forward = {vsplat(0), vsplat(0), vsplat(1)};
    const vvec3 across = v3_direction((vvec3){direction.x, vsplat(0), direction.z}, forward);
    const vvec3 at_limit = {across.x * limit->sine, limit->cosine, across.z * limit->sine};
    return v3_select(vless(direction.y, limit->cosine), at_limit, direction);
}

/* The nearest way to `way` that the bone's limit allows, of any length. */
LANE_INLINE vvec3 limited_way(const row *bones, vvec3 way)
{
    const joint_limit *limit = &bones->joint_limit;
    const vframe *parent = &bones->parent->frame;
    const vquat space = vq_normalize(vq_multiply(bones->rotation, limit->rotation));
    const vvec3 direction = v3_normalize(vq_rotate(vq_conjugate(space), frame_unturn(parent, way)));
    const vvec3 allowed = v3_select(limit->is_cone, within_cone(limit, direction),
                                    within_pitch_and_yaw(limit, direction));
    return frame_vector(parent, vq_rotate(space, allowed));
}
