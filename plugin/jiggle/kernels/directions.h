/* Frames, directions and arcs in lanes. */
#pragma once

#include "base/lanes_addresses.h"

#define TINY_SQUARE 1e-30F
/* Scales that differ by a smaller share count as even. */
#define LEAST_SHEAR 1e-4F

LANE_INLINE vvec3 v3_zero(void)
{
    return (vvec3){vsplat(0), vsplat(0), vsplat(0)};
}

LANE_INLINE vquat vq_identity(void)
{
    return vq_join(v3_zero(), vsplat(1));
}

LANE_INLINE vquat vq_scale(vquat q, vfloat factor)
{
    return vq_join(v3_scale(vq_vector(q), factor), q.w * factor);
}

LANE_INLINE vquat vq_select(vmask mask, vquat yes, vquat no)
{
    return vq_join(v3_select(mask, vq_vector(yes), vq_vector(no)), vselect(mask, yes.w, no.w));
}

LANE_INLINE vfloat vsign(vfloat value)
{
    return vselect(vless(value, vsplat(0)), vsplat(-1), vsplat(1));
}

/* By Newton's method, from a third of the exponent. Values are cut to between 1e-30 and 1e30. */
LANE_INLINE vfloat vcube_root(vfloat value)
{
    enum { BITS_OF_ONE = 0x3F800000 };
    value = vclamp(value, vsplat(1e-30F), vsplat(1e30F));
    vfloat root = vfrom_bits(vto_int(vto_float(vbits(value) - BITS_OF_ONE) / 3.0F) + BITS_OF_ONE);
    for (int round = 0; round < 3; round++) {
        root = (root + root + value / (root * root)) / 3.0F;
    }
    return root;
}

/* Zero in the other lanes. */
LANE_INLINE vvec3 v3_only(vmask lanes, vvec3 a)
{
    return v3_select(lanes, a, v3_zero());
}

LANE_INLINE vfloat v3_square(vvec3 a)
{
    return v3_dot(a, a);
}

LANE_INLINE vvec3 frame_point(const vframe *frame, vvec3 v)
{
    return v3_add(frame_vector(frame, v), frame->origin);
}

LANE_INLINE vfloat frame_determinant(const vframe *frame)
{
    return v3_dot(frame->x, v3_cross(frame->y, frame->z));
}

/* Zero where the frame has collapsed. */
LANE_INLINE vvec3 frame_unturn(const vframe *frame, vvec3 v)
{
    const vframe cofactors = {v3_cross(frame->y, frame->z), v3_cross(frame->z, frame->x),
                              v3_cross(frame->x, frame->y)};
    const vfloat volume = v3_dot(frame->x, cofactors.x);
    const vfloat factor =
        vselect(vgreater(vabs(volume), vsplat(TINY_SQUARE)), 1.0F / volume, vsplat(0));
    return v3_scale(frame_transposed(&cofactors, v), factor);
}

/* Sets the axes only. The rotation may have any length. */
LANE_INLINE void frame_of_bone(vquat q, vvec3 scale, vframe *frame)
{
    vframe axes;
    frame_of_rotation(q, 2.0F / vmax(vq_dot(q, q), vsplat(TINY_SQUARE)), &axes);
    frame->x = v3_scale(axes.x, scale.x);
    frame->y = v3_scale(axes.y, scale.y);
    frame->z = v3_scale(axes.z, scale.z);
}

/* Sets the axes only. */
LANE_INLINE void frame_below(const vframe *parent, const vframe *local, vframe *frame)
{
    const vframe above = *parent;
    frame->x = frame_vector(&above, local->x);
    frame->y = frame_vector(&above, local->y);
    frame->z = frame_vector(&above, local->z);
}

/* Where it changes angles. */
LANE_INLINE vmask frame_is_sheared(const vframe *frame)
{
    const vfloat square = v3_square(frame->x);
    const vfloat unevenness =
        vabs(v3_square(frame->y) - square) + vabs(v3_square(frame->z) - square);
    const vfloat skew = vabs(v3_dot(frame->x, frame->y)) + vabs(v3_dot(frame->y, frame->z)) +
                        vabs(v3_dot(frame->z, frame->x));
    return vgreater(unevenness + skew, square * (2 * LEAST_SHEAR));
}

/* Some unit vector across `a`, which may be zero. */
LANE_INLINE vvec3 v3_across(vvec3 a)
{
    const vmask mostly_x = vgreater(a.x * a.x, a.y * a.y + a.z * a.z);
    const vvec3 across =
        v3_select(mostly_x, (vvec3){-a.z, vsplat(0), a.x}, (vvec3){vsplat(0), a.z, -a.y});
    return v3_select(vgreater(v3_square(across), vsplat(TINY_SQUARE)), v3_normalize(across),
                     (vvec3){vsplat(0), vsplat(0), vsplat(1)});
}

/* `fallback` where `a` has no direction. */
LANE_INLINE vvec3 v3_direction(vvec3 a, vvec3 fallback)
{
    const vfloat square = v3_square(a);
    return v3_select(vgreater(square, vsplat(TINY_SQUARE)), v3_scale(a, 1.0F / vsqrt(square)),
                     fallback);
}

/* The unit vector nearest to `direction` whose cosine with the unit `axis` is as given. Only the
 * lanes in `wanted` are meant. */
LANE_INLINE vvec3 turn_to_cosine(vvec3 direction, vvec3 axis, vfloat cosine, vmask wanted)
{
    vvec3 side = v3_add_scaled(direction, axis, -v3_dot(direction, axis));
    const vmask is_aligned = wanted & vless(v3_square(side), vsplat(1e-6F));
    if (vany(is_aligned)) {
        /* What is left is mostly rounding, and not yet across the axis. */
        const vvec3 rest = v3_add_scaled(side, axis, -v3_dot(side, axis));
        const vmask is_lost = vless(v3_square(rest), vsplat(1e-13F));
        side = v3_select(is_aligned, v3_select(is_lost, v3_across(axis), rest), side);
    }
    const vfloat sine_square = vmax((1.0F - cosine) * (1.0F + cosine), vsplat(0));
    return v3_add_scaled(v3_scale(axis, cosine), side, vsqrt(sine_square / v3_square(side)));
}

LANE_INLINE vvec3 keep_in_cone(vvec3 direction, vvec3 axis, vfloat cosine, vmask wanted)
{
    const vmask is_outside = wanted & vless(v3_dot(direction, axis), cosine);
    if (!vany(is_outside)) {
        return direction;
    }
    return v3_select(is_outside, turn_to_cosine(direction, axis, cosine, is_outside), direction);
}

/* Not normalised. `lengths` is the product of the two vectors' lengths. */
LANE_INLINE vquat shortest_arc(vvec3 from, vvec3 to, vfloat lengths)
{
    const vquat arc = vq_join(v3_cross(from, to), lengths + v3_dot(from, to));
    const vmask is_reversed = vless(arc.w, lengths * 2e-7F);
    if (!vany(is_reversed)) {
        return arc;
    }
    return vq_select(is_reversed, vq_join(v3_across(from), vsplat(0)), arc);
}
