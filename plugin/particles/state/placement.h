/* A similarity transform: mirror in X, scale uniformly, rotate, then translate. */
#pragma once

#include "base/lanes_geometry.h"

typedef struct placement {
    float origin[3];
    float rotation[4];
    float mirror; /* 1 or -1 */
    float scale;
} placement;

#define PLACEMENT_IDENTITY ((placement){{0, 0, 0}, {0, 0, 0, 1}, 1, 1})

LANE_INLINE vquat quat_lanes(const float rotation[4])
{
    return (vquat){vsplat(rotation[0]), vsplat(rotation[1]), vsplat(rotation[2]),
                   vsplat(rotation[3])};
}

LANE_INLINE vvec3 placed_direction(const placement *place, vvec3 direction)
{
    direction.x *= place->mirror;
    return vq_rotate(quat_lanes(place->rotation), direction);
}

LANE_INLINE vvec3 placed_vector(const placement *place, vvec3 vector)
{
    return v3_scale(placed_direction(place, vector), vsplat(place->scale));
}

LANE_INLINE vvec3 placed_point(const placement *place, vvec3 point)
{
    return v3_add(placed_vector(place, point), v3_splat(place->origin));
}

LANE_INLINE vquat placed_rotation(const placement *place, vquat rotation)
{
    rotation.y *= place->mirror;
    rotation.z *= place->mirror;
    return vq_multiply(quat_lanes(place->rotation), rotation);
}

/* An uneven scale becomes its mean. */
placement placement_from_matrix(const float values[16]);
/* Applies `inner`, then `outer`. */
placement placement_compose(const placement *outer, const placement *inner);
placement placement_inverse(const placement *place);
