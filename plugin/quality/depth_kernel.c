#include "quality/depth.h"

#include "base/lanes_geometry.h"

#include <stdbool.h>

enum { MOST_HALVINGS = 24 };

/* A ball in the collider's own space. */
typedef struct ball {
    vvec3 centre;
    vfloat radius;
} ball;

typedef struct line {
    const fln_collider *shape;
    ball ends[2];
} line;

LANE_INLINE vfloat capsule_distance(const fln_collider *shape, vvec3 point)
{
    const vfloat height = point.y + shape->length / 2;
    const vfloat away_squared = point.x * point.x + point.z * point.z;
    if (shape->length <= 0) {
        return v3_length(point) - vmax(vsplat(shape->radius), vsplat(shape->end_radius));
    }
    /* In a tapered capsule, the nearest of its spheres lies toward the thick end. */
    const float slope = (shape->end_radius - shape->radius) / shape->length;
    vfloat nearest = height;
    if (slope != 0) {
        nearest += slope * vsqrt(vmax(away_squared, vsplat(1e-6F * shape->length * shape->length)) /
                                 vmax(vsplat(1 - slope * slope), vsplat(1e-12F)));
    }
    nearest = vclamp(nearest, vsplat(0), vsplat(shape->length));
    return vsqrt(away_squared + (height - nearest) * (height - nearest)) -
           (shape->radius + slope * nearest);
}

LANE_INLINE vfloat box_distance(const fln_collider *shape, vvec3 point)
{
    const vvec3 beyond = {vabs(point.x) - shape->extent[0] / 2,
                          vabs(point.y) - shape->extent[1] / 2,
                          vabs(point.z) - shape->extent[2] / 2};
    const vfloat zero = vsplat(0);
    const vvec3 outside = {vmax(beyond.x, zero), vmax(beyond.y, zero), vmax(beyond.z, zero)};
    return v3_length(outside) + vmin(vmax(beyond.x, vmax(beyond.y, beyond.z)), zero);
}

/* Negative where the ball overlaps the collider, or leaves one that holds it in. */
LANE_INLINE vfloat clearance(const fln_collider *shape, ball probe)
{
    vfloat distance = probe.centre.y;
    if (shape->shape == FLN_SHAPE_SPHERE) {
        distance = v3_length(probe.centre) - shape->radius;
    } else if (shape->shape == FLN_SHAPE_CAPSULE) {
        distance = capsule_distance(shape, probe.centre);
    } else if (shape->shape == FLN_SHAPE_BOX) {
        distance = box_distance(shape, probe.centre);
    }
    return (shape->flags & FLN_COLLIDER_INSIDE ? -distance : distance) - probe.radius;
}

LANE_INLINE vfloat clearance_along(const line *probe, vfloat share)
{
    const ball *ends = probe->ends;
    return clearance(probe->shape, (ball){v3_mix(ends[0].centre, ends[1].centre, share),
                                          vmix(ends[0].radius, ends[1].radius, share)});
}

/* Clearance along a line is convex, so three evenly spaced values bound it from below. The search
 * narrows around the least of them until that bound is positive, or within the precision. */
LANE_INLINE vfloat least_clearance(const line *probe, vfloat low, vfloat high, vmask open,
                                   float precision)
{
    vfloat middle = vsplat(0.5F);
    vfloat centre = clearance_along(probe, middle);
    vfloat least = vmin(centre, vmin(low, high));
    float half = 0.5F;
    for (int halving = 0; halving < MOST_HALVINGS; halving++) {
        const vfloat bound = 2 * centre - vmax(low, high);
        open &= vless(bound, vsplat(0)) & vless(bound, least - precision);
        if (!vany(open)) {
            break;
        }
        half /= 2;
        const vfloat left = clearance_along(probe, middle - half);
        const vfloat right = clearance_along(probe, middle + half);
        const vmask goes_left = vless(left, centre);
        const vmask goes_right = vless(right, centre) & vnot(goes_left);
        low = vselect(goes_left, low, vselect(goes_right, centre, left));
        high = vselect(goes_right, high, vselect(goes_left, centre, right));
        centre = vselect(goes_left, left, vselect(goes_right, right, centre));
        middle = vselect(goes_left, middle - half, vselect(goes_right, middle + half, middle));
        least = vselect(open, vmin(least, centre), least);
    }
    return least;
}

LANE_INLINE ball ball_in(const fln_collider *shape, const ball_lanes *balls, int first)
{
    const float *turn = shape->rotation;
    const vquat back = {vsplat(-turn[0]), vsplat(-turn[1]), vsplat(-turn[2]), vsplat(turn[3])};
    const vvec3 offset =
        v3_sub(v3_load(&balls->centre[0][first], MAX_LANES), v3_splat(shape->position));
    return (ball){vq_rotate(back, offset), vload(&balls->radius[first])};
}

LANE_INLINE ball end_in(const fln_collider *shape, const end_lanes *ends, int first)
{
    ball end = ball_in(shape, &ends->ball, first);
    const vfloat forgiven = vload(&ends->forgiven[first]);
    const vmask is_forgiven = vgreater(forgiven, vsplat(0));
    if (vany(is_forgiven)) {
        const vfloat overlap =
            vmin(clearance(shape, ball_in(shape, &ends->root, first)), vsplat(0));
        end.radius = vselect(is_forgiven, end.radius + forgiven * overlap, end.radius);
    }
    return end;
}

void KERNEL(measure_penetration)(line_block *lines, uint32_t lanes, const fln_collider *placed,
                                 int32_t index, float precision)
{
    const bool worst_at_an_end =
        placed->shape == FLN_SHAPE_PLANE || placed->flags & FLN_COLLIDER_INSIDE;
    for (int first = 0; first < MAX_LANES; first += LANES) {
        const vint bits = vsplat_int((int32_t)(lanes >> first)) >> vlane_index();
        const vmask meets = vequal_int(bits & 1, vsplat_int(1));
        if (!vany(meets)) {
            continue;
        }
        const line probe = {
            placed,
            {end_in(placed, &lines->ends[0], first), end_in(placed, &lines->ends[1], first)}};
        const vfloat low = clearance(placed, probe.ends[0]);
        const vfloat high = clearance(placed, probe.ends[1]);
        const vfloat depth = worst_at_an_end
                                 ? -vmin(low, high)
                                 : -least_clearance(&probe, low, high, meets, precision);
        const vfloat before = vload(&lines->depth[first]);
        const vmask is_deeper = meets & vgreater(depth, before);
        vstore(&lines->depth[first], vselect(is_deeper, depth, before));
        vstore_int(&lines->collider[first],
                   vselect_int(is_deeper, vsplat_int(index), vload_int(&lines->collider[first])));
    }
}
