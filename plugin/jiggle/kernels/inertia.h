/* What both models do first in a step: a point coasts, in the wind and under gravity. */
#pragma once

#include "jiggle/kernels/layout.h"

LANE_INLINE vvec3 carried(const layout *lanes, const bundle *strands, vvec3 position)
{
    const bool turns = lanes->features & FEATURE_CARRY_TURNS;
    return v3_add(position, turns ? frame_point(&strands->carry, position) : strands->carry.origin);
}

LANE_INLINE vvec3 at_size(const layout *lanes, const row *points, vvec3 force)
{
    return lanes->features & FEATURE_SCALED ? v3_scale(force, points->bundle->size) : force;
}

LANE_INLINE vvec3 wind_at(const layout *lanes, const row *points)
{
    const step_constants *air = &lanes->constants;
    const vfloat ripple = vsin_turns(air->ripple_phase - points->forces.rate * air->ripple_delay);
    const bundle *strands = points->bundle;
    return v3_scale(v3_add_scaled(air->wind, air->ripple, ripple),
                    strands->is_keyed ? points->forces.wind * strands->multipliers.w
                                      : points->forces.wind);
}

/* What is left of `velocity`. Damping is the air's drag, so the speed that is lost goes to the
 * wind's. */
LANE_INLINE vvec3 coast(const layout *lanes, const row *points, vvec3 velocity)
{
    const bundle *strands = points->bundle;
    const vfloat damping =
        strands->is_keyed ? vsaturate(points->damping * strands->multipliers.x) : points->damping;
    if (lanes->features & FEATURE_CARRY_TURNS) {
        velocity = v3_add(velocity, frame_vector(&strands->carry, velocity));
    }
    velocity = v3_scale(velocity, 1.0F - damping);
    if (lanes->features & FEATURE_WIND) {
        velocity = v3_add_scaled(velocity, at_size(lanes, points, wind_at(lanes, points)), damping);
    }
    return velocity;
}

LANE_INLINE vvec3 gravity_on(const layout *lanes, const row *points)
{
    const bool is_turned = lanes->features & FEATURE_TURNED;
    const vvec3 gravity =
        is_turned ? frame_vector(&lanes->constants.from_world, points->gravity) : points->gravity;
    return points->bundle->is_keyed ? v3_scale(gravity, points->bundle->multipliers.z) : gravity;
}

LANE_INLINE vfloat stiffness_of(const row *points)
{
    return points->bundle->is_keyed ? points->stiffness * points->bundle->multipliers.y
                                    : points->stiffness;
}
