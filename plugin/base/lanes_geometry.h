/* Vectors and quaternions with one item in each lane. */
#pragma once

#include "base/lanes.h"

typedef struct vvec3 {
    vfloat x, y, z;
} vvec3;

typedef struct vquat {
    vfloat x, y, z, w;
} vquat;

/* An affine transform, by its columns. */
typedef struct vframe {
    vvec3 x, y, z, origin;
} vframe;

LANE_INLINE vvec3 v3_splat(const float value[3])
{
    return (vvec3){vsplat(value[0]), vsplat(value[1]), vsplat(value[2])};
}

/* The three components lie `stride` floats apart. */
LANE_INLINE vvec3 v3_load(const float *source, size_t stride)
{
    return (vvec3){vload(source), vload(source + stride), vload(source + 2 * stride)};
}

LANE_INLINE void v3_store(float *target, size_t stride, vvec3 value)
{
    vstore(target, value.x);
    vstore(target + stride, value.y);
    vstore(target + 2 * stride, value.z);
}

LANE_INLINE vvec3 v3_add(vvec3 a, vvec3 b)
{
    return (vvec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

LANE_INLINE vvec3 v3_sub(vvec3 a, vvec3 b)
{
    return (vvec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

LANE_INLINE vvec3 v3_scale(vvec3 a, vfloat factor)
{
    return (vvec3){a.x * factor, a.y * factor, a.z * factor};
}

/* a + b * factor */
LANE_INLINE vvec3 v3_add_scaled(vvec3 a, vvec3 b, vfloat factor)
{
    return v3_add(a, v3_scale(b, factor));
}

LANE_INLINE vvec3 v3_mix(vvec3 a, vvec3 b, vfloat t)
{
    return v3_add_scaled(a, v3_sub(b, a), t);
}

LANE_INLINE vfloat v3_dot(vvec3 a, vvec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

LANE_INLINE vvec3 v3_cross(vvec3 a, vvec3 b)
{
    return (vvec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

LANE_INLINE vfloat v3_length(vvec3 a)
{
    return vsqrt(v3_dot(a, a));
}

/* A zero vector stays zero. */
LANE_INLINE vvec3 v3_normalize(vvec3 a)
{
    return v3_scale(a, 1.0F / vsqrt(vmax(v3_dot(a, a), vsplat(1e-36F))));
}

LANE_INLINE vvec3 v3_select(vmask mask, vvec3 yes, vvec3 no)
{
    return (vvec3){vselect(mask, yes.x, no.x), vselect(mask, yes.y, no.y),
                   vselect(mask, yes.z, no.z)};
}

/* Turns by b, then by a. */
LANE_INLINE vquat vq_multiply(vquat a, vquat b)
{
    return (vquat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                   a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
                   a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x,
                   a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

LANE_INLINE vquat vq_conjugate(vquat q)
{
    return (vquat){-q.x, -q.y, -q.z, q.w};
}

LANE_INLINE vfloat vq_dot(vquat a, vquat b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

LANE_INLINE vquat vq_normalize(vquat q)
{
    const vfloat factor = 1.0F / vsqrt(vmax(vq_dot(q, q), vsplat(1e-36F)));
    return (vquat){q.x * factor, q.y * factor, q.z * factor, q.w * factor};
}

LANE_INLINE vvec3 vq_rotate(vquat q, vvec3 v)
{
    const vvec3 axis = {q.x, q.y, q.z};
    const vvec3 twice = v3_scale(v3_cross(axis, v), vsplat(2));
    return v3_add(v3_add_scaled(v, twice, q.w), v3_cross(axis, twice));
}

LANE_INLINE vvec3 frame_vector(const vframe *frame, vvec3 v)
{
    return v3_add_scaled(v3_add_scaled(v3_scale(frame->x, v.x), frame->y, v.y), frame->z, v.z);
}

LANE_INLINE vvec3 frame_transposed(const vframe *frame, vvec3 v)
{
    return (vvec3){v3_dot(frame->x, v), v3_dot(frame->y, v), v3_dot(frame->z, v)};
}

/* Sets the axes only. `factor` is 2 over the square of the rotation's length. */
LANE_INLINE void frame_of_rotation(vquat q, vfloat factor, vframe *frame)
{
    const vvec3 twice = v3_scale((vvec3){q.x, q.y, q.z}, factor);
    const vvec3 squares = {twice.x * q.x, twice.y * q.y, twice.z * q.z};
    const vvec3 pairs = {twice.y * q.z, twice.z * q.x, twice.x * q.y};
    const vvec3 spins = v3_scale(twice, q.w);
    frame->x = (vvec3){1.0F - squares.y - squares.z, pairs.z + spins.z, pairs.y - spins.y};
    frame->y = (vvec3){pairs.z - spins.z, 1.0F - squares.x - squares.z, pairs.x + spins.x};
    frame->z = (vvec3){pairs.y + spins.y, pairs.x - spins.x, 1.0F - squares.x - squares.y};
}
