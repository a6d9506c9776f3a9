/* How deep a ball, or a bone as a ball swept along a line, is in a collider. */
#pragma once

#include "jiggle/kernels/layout.h"

enum { BOX_HALVINGS = 12 };
/* A point that is nearer to a box leaves it by a face. */
#define LEAST_OUTSIDE 1e-10F

typedef struct contact {
    vvec3 normal; /* the way out */
    vfloat depth; /* negative while they are apart */
    vfloat share; /* of the way along the line */
} contact;

/* Where a line and a capsule come closest, as a share of each. */
typedef struct closest_pair {
    vfloat share, along;
} closest_pair;

typedef struct swept_ball {
    vvec3 start, axis;
    vfloat radius, taper;
    vfloat square, inverse_square; /* as in a lane_collider */
} swept_ball;

/* From a capsule's axis to a ball's centre, and the distance at which the two touch. */
typedef struct separation {
    vvec3 away;
    vfloat reach;
} separation;

LANE_INLINE swept_ball sweep_ball(vvec3 start, vvec3 axis, vfloat radius, vfloat end_radius)
{
    const vfloat taper = end_radius - radius;
    const vfloat square = v3_square(axis) - taper * taper;
    return (swept_ball){start, axis,   radius,
                        taper, square, 1.0F / vmax(square, vsplat(TINY_SQUARE))};
}

/* Here and below, what is made least is the squared distance less the squared reach. That is
 * quadratic even where radii taper, and has the sign of the gap. */
LANE_INLINE separation separate(const lane_collider *capsule, vvec3 centre, vfloat radius)
{
    const vvec3 from_start = v3_sub(centre, capsule->start);
    const vfloat reach = capsule->radius + radius;
    const vfloat height = v3_dot(from_start, capsule->axis);
    if (__builtin_expect(!capsule->tapers, true)) {
        const vfloat along = vsaturate(height * capsule->inverse_square);
        return (separation){v3_sub(from_start, v3_scale(capsule->axis, along)), reach};
    }
    const vfloat along = vsaturate((height + reach * capsule->taper) * capsule->inverse_square);
    return (separation){v3_sub(from_start, v3_scale(capsule->axis, along)),
                        reach + capsule->taper * along};
}

/* Most colliders are, and so the code for them is laid out in a straight line. */
LANE_INLINE bool is_round(const lane_collider *shape)
{
    return __builtin_expect(shape->kind == COLLIDER_ROUND, true);
}

/* Nothing can pass through the others, and a line with both ends clear of them is clear. */
LANE_INLINE bool is_solid(const lane_collider *shape)
{
    return shape->kind == COLLIDER_ROUND || shape->kind == COLLIDER_BOX;
}

/* From the nearest point of a box to a point, in the box's own space. */
LANE_INLINE vvec3 past_box(vvec3 half_size, vvec3 point)
{
    return v3_sub(point, (vvec3){vwithin(point.x, half_size.x), vwithin(point.y, half_size.y),
                                 vwithin(point.z, half_size.z)});
}

LANE_INLINE vvec3 in_box_space(const lane_collider *shape, vvec3 point)
{
    return frame_transposed(&shape->box, v3_sub(point, shape->box.origin));
}

/* Never apart where the ball touches the shape. */
LANE_INLINE separation separate_roughly(const lane_collider *shape, vvec3 centre, vfloat radius)
{
    if (is_round(shape)) {
        return separate(shape, centre, radius);
    }
    if (shape->kind == COLLIDER_BOX) {
        /* The reach is never 0, so that a bare point inside counts. */
        const vvec3 past = past_box(shape->half_size, in_box_space(shape, centre));
        return (separation){frame_vector(&shape->box, past), radius + 1e-3F * shape->half_size.x};
    }
    return (separation){v3_zero(), radius};
}

LANE_INLINE contact touch_across(const lane_collider *capsule, separation apart, vfloat share)
{
    const vfloat distance = v3_length(apart.away);
    vvec3 normal = v3_scale(apart.away, 1.0F / distance);
    const vmask is_on_axis = vnot(vgreater(distance, vabs(apart.reach) * 1e-5F));
    if (vany(is_on_axis)) {
        normal = v3_select(is_on_axis, v3_across(capsule->axis), normal);
    }
    return (contact){normal, apart.reach - distance, share};
}

/* The way out of a box, of any length, and how far outside it a point is along an axis. These are
 * in the box's own space. */
LANE_INLINE vvec3 way_out_of_box(vvec3 half_size, vvec3 point, vfloat *outside)
{
    const vfloat zero = vsplat(0);
    const vvec3 past = v3_sub((vvec3){vabs(point.x), vabs(point.y), vabs(point.z)}, half_size);
    *outside = vmax(past.x, vmax(past.y, past.z));
    const vmask by_x = vequal(past.x, *outside);
    const vmask by_y = vequal(past.y, *outside) & vnot(by_x);
    const vvec3 face = {vselect(by_x, vsign(point.x), zero), vselect(by_y, vsign(point.y), zero),
                        vselect(by_x | by_y, zero, vsign(point.z))};
    return v3_select(vgreater(*outside, vsplat(LEAST_OUTSIDE)), past_box(half_size, point), face);
}

LANE_INLINE contact ball_in_box(vvec3 half_size, vvec3 centre, vfloat radius)
{
    vfloat outside;
    const vvec3 way = way_out_of_box(half_size, centre, &outside);
    const vfloat length = v3_length(way);
    const vfloat gap = vselect(vgreater(outside, vsplat(LEAST_OUTSIDE)), length, outside);
    return (contact){v3_scale(way, 1.0F / length), radius - gap, vsplat(1)};
}

LANE_INLINE contact touch_ball(const lane_collider *shape, vvec3 centre, vfloat radius)
{
    if (is_round(shape)) {
        return touch_across(shape, separate(shape, centre, radius), vsplat(1));
    }
    if (shape->kind == COLLIDER_HOLLOW) {
        const contact wall = touch_across(shape, separate(shape, centre, -radius), vsplat(1));
        return (contact){v3_scale(wall.normal, vsplat(-1)), -wall.depth, wall.share};
    }
    if (shape->kind == COLLIDER_PLANE) {
        return (contact){shape->axis, radius - v3_dot(v3_sub(centre, shape->start), shape->axis),
                         vsplat(1)};
    }
    const contact found = ball_in_box(shape->half_size, in_box_space(shape, centre), radius);
    return (contact){frame_vector(&shape->box, found.normal), found.depth, found.share};
}

/* The terms of that quadratic, for a line and a capsule. */
typedef struct approach {
    vfloat both, on_line, on_capsule;
} approach;

/* From a guess at the share of the line, finds the best of the capsule and then of the line. */
LANE_INLINE closest_pair approach_from(const lane_collider *capsule, const swept_ball *line,
                                       const approach *terms, vfloat guess)
{
    const vfloat along =
        vsaturate((terms->both * guess + terms->on_capsule) * capsule->inverse_square);
    const vfloat rise = terms->both * along - (terms->on_line + 0.5F * line->square);
    return (closest_pair){vsaturate(0.5F + rise * line->inverse_square), along};
}

LANE_INLINE contact touch_at(const lane_collider *capsule, const swept_ball *line, closest_pair at)
{
    const vvec3 between =
        v3_sub(v3_sub(line->start, capsule->start), v3_scale(capsule->axis, at.along));
    const vfloat reach = capsule->radius + line->radius + line->taper * at.share;
    const separation apart = {v3_add_scaled(between, line->axis, at.share),
                              reach + capsule->taper * at.along};
    return touch_across(capsule, apart, at.share);
}

LANE_INLINE closest_pair find_closest(const lane_collider *capsule, const swept_ball *line)
{
    const vvec3 between = v3_sub(line->start, capsule->start);
    const vfloat reach = capsule->radius + line->radius;
    approach terms = {v3_dot(line->axis, capsule->axis),
                      v3_dot(between, line->axis) - reach * line->taper,
                      v3_dot(between, capsule->axis)};
    if (capsule->tapers) {
        terms.both += line->taper * capsule->taper;
        terms.on_capsule += reach * capsule->taper;
    }
    const vfloat squares = line->square * capsule->square;
    const vfloat curvature = squares - terms.both * terms.both;
    /* Measured from the line's middle, so that where the two are parallel the nearer end wins. */
    const vfloat slope =
        terms.both * terms.on_capsule - capsule->square * terms.on_line - 0.5F * curvature;
    const vfloat guess = vsaturate(0.5F + slope / vmax(curvature, vsplat(TINY_SQUARE)));
    const closest_pair found = approach_from(capsule, line, &terms, guess);
    /* Tapers that lie nearly along each other can come close at both ends. */
    const vmask has_two = vless(curvature, -1e-5F * squares);
    if (!vany(has_two)) {
        return found;
    }
    const closest_pair other = approach_from(capsule, line, &terms, 1.0F - guess);
    const vmask is_deeper = has_two & vgreater(touch_at(capsule, line, other).depth,
                                               touch_at(capsule, line, found).depth);
    return (closest_pair){vselect(is_deeper, other.share, found.share),
                          vselect(is_deeper, other.along, found.along)};
}

/* The depth along the line rises to one peak, which halving finds. */
static inline contact line_in_box(const lane_collider *shape, const swept_ball *line)
{
    const vvec3 start = in_box_space(shape, line->start);
    const vvec3 axis = frame_transposed(&shape->box, line->axis);
    vfloat bounds[2] = {vsplat(0), vsplat(1)};
    for (int i = 0; i < BOX_HALVINGS; i++) {
        const vfloat middle = (bounds[0] + bounds[1]) * 0.5F;
        vfloat outside;
        const vvec3 way =
            way_out_of_box(shape->half_size, v3_add_scaled(start, axis, middle), &outside);
        /* Signed squares spare a root and a division. */
        const vfloat rise = v3_dot(way, axis);
        const vmask deepens =
            vless_equal(rise * vabs(rise), line->taper * vabs(line->taper) * v3_square(way));
        bounds[0] = vselect(deepens, middle, bounds[0]);
        bounds[1] = vselect(deepens, bounds[1], middle);
    }
    contact sides[2];
    vfloat slopes[2];
    for (int i = 0; i < 2; i++) {
        sides[i] = ball_in_box(shape->half_size, v3_add_scaled(start, axis, bounds[i]),
                               line->radius + line->taper * bounds[i]);
        slopes[i] = line->taper - v3_dot(sides[i].normal, axis);
    }
    /* Across an edge the two sides leave by different faces, and the way out lies between. */
    const vfloat blend = vsaturate(slopes[0] / vmax(slopes[0] - slopes[1], vsplat(TINY_SQUARE)));
    const vvec3 normal =
        v3_direction(v3_mix(sides[0].normal, sides[1].normal, blend), sides[1].normal);
    return (contact){frame_vector(&shape->box, normal), vmax(sides[0].depth, sides[1].depth),
                     bounds[1]};
}

/* A plane or a hollow leaves a convex space, so with the start in it only the end can be out. */
LANE_INLINE contact touch_line(const lane_collider *shape, const swept_ball *line)
{
    if (is_round(shape)) {
        return touch_at(shape, line, find_closest(shape, line));
    }
    if (shape->kind == COLLIDER_BOX) {
        return line_in_box(shape, line);
    }
    return touch_ball(shape, v3_add(line->start, line->axis), line->radius + line->taper);
}

/* No more than the gap between a line and a shape. A solid shape lies behind a plane across `away`,
 * and the line's ends come nearer to that plane than its middle only by as much as the line points
 * at it. */
LANE_INLINE vfloat least_gap(const lane_collider *shape, const swept_ball *line)
{
    const vvec3 middle = v3_add_scaled(line->start, line->axis, vsplat(0.5F));
    const vfloat radius = line->radius + vmax(line->taper, vsplat(0));
    if (!is_round(shape) && shape->kind != COLLIDER_BOX) {
        return -vmax(touch_ball(shape, line->start, line->radius).depth,
                     touch_line(shape, line).depth);
    }
    const separation apart = separate_roughly(shape, middle, radius);
    const vfloat square = v3_square(apart.away) - vabs(v3_dot(apart.away, line->axis));
    const vfloat reach = is_round(shape) && shape->tapers
                             ? shape->radius + vmax(shape->taper, vsplat(0)) + radius
                             : apart.reach;
    return vsqrt(vmax(square, vsplat(0))) - reach;
}
