#include "base/lanes_records.h"
#include "render/scene/view_lanes.h"
#include "render/visibility/outline.h"
#include "render/visibility/projection.h"

/* Squares of anything larger would overflow. */
#define LARGEST_COORDINATE 1e15F

/* The same arithmetic as view_point, which clipping uses. */
LANE_INLINE vvec3 points_in_view(const view *seen, const batch *source, vint items)
{
    const vvec3 world = vgather_triple(source->positions, items, source->point_count);
    return view_from_world_axes(seen, v3_sub(world, v3_splat(seen->eye)));
}

LANE_INLINE vmask is_usable(vvec3 point)
{
    return vless(vabs(point.x) + vabs(point.y) + vabs(point.z), vsplat(LARGEST_COORDINATE));
}

LANE_INLINE vint bit_where(vmask mask, int32_t bit)
{
    return vselect_int(mask, vsplat_int(bit), vsplat_int(0));
}

/* The signs of clip_distance. */
LANE_INLINE vint outside_bits(const view *seen, vvec3 point)
{
    const vfloat reach = seen->parallel ? vsplat(GUARD_PIXELS) : GUARD_PIXELS * point.z;
    const vfloat x = seen->scale * point.x;
    const vfloat y = seen->scale * point.y;
    const vint sides = bit_where(vless(reach, x), 1) | bit_where(vless(reach, -x), 2) |
                       bit_where(vless(reach, y), 4) | bit_where(vless(reach, -y), 8);
    const vint near = bit_where(vless(point.z, vsplat(seen->near_clip)), seen->parallel ? 0 : 16);
    return sides | near | bit_where(vnot(is_usable(point)), OUTSIDE_EVERYTHING);
}

LANE_INLINE vint snap_lanes(vfloat place, vmask inside)
{
    return vto_int(vselect(inside, place, vsplat(0)) * SUBPIXELS + (SNAP_SHIFT + 0.5F)) -
           SNAP_SHIFT;
}

LANE_INLINE void store_points(seen_point *points, uint32_t count, const vint fields[4])
{
    int32_t lanes[4][LANES];
    memcpy(lanes, fields, sizeof lanes);
    for (uint32_t lane = 0; lane < LANES && lane < count; lane++) {
        const int32_t point[] = {lanes[0][lane], lanes[1][lane], lanes[2][lane], lanes[3][lane]};
        memcpy(&points[lane], point, sizeof point);
    }
}

void KERNEL(project_corners)(const bins *sorted, const batch *source, uint32_t begin, uint32_t end)
{
    const view seen = sorted->seen;
    for (uint32_t first = begin; first < end; first += LANES) {
        const vvec3 point = points_in_view(&seen, source, vitems_from(first, end));
        const vint outside = outside_bits(&seen, point);
        const vmask inside = vequal_int(outside, vsplat_int(0));
        const vfloat inverse_depth = seen.parallel ? -point.z : 1.0F / point.z;
        const vfloat scale = seen.parallel ? vsplat(seen.scale) : seen.scale * inverse_depth;
        const vint fields[] = {snap_lanes(seen.center[0] + point.x * scale, inside),
                               snap_lanes(seen.center[1] + point.y * scale, inside),
                               vbits(inverse_depth), outside};
        store_points(sorted->points + source->first_point + first, end - first, fields);
    }
}

typedef struct pixel_span {
    vint first, last;
} pixel_span;

/* The pixels along one axis between the two tangents from the eye. */
LANE_INLINE pixel_span sphere_span(const bins *sorted, int axis, vfloat place, vfloat depth,
                                   vfloat radius)
{
    const view *seen = &sorted->seen;
    const float size = (float)(axis == 0 ? seen->width : seen->height);
    vfloat middle = place;
    vfloat half = radius;
    if (!seen->parallel) {
        const vfloat squares = (depth - radius) * (depth + radius);
        const vmask bounded = vless(radius * 1.001F, depth);
        middle = vselect(bounded, place * depth / squares, vsplat(0));
        half = vselect(bounded, radius * vsqrt(place * place + squares) / squares, vsplat(1e9F));
    }
    middle = middle * seen->scale + seen->center[axis];
    half = half * seen->scale + (sorted->use == BINS_FOR_SAMPLES ? 0.51F : 0.01F);
    return (pixel_span){vto_int(vclamp(middle - half + 0.5F, vsplat(0), vsplat(size))),
                        vto_int(vclamp(middle + half + 0.5F, vsplat(0), vsplat(size))) - 1};
}

void KERNEL(project_spheres)(const bins *sorted, const batch *source, uint32_t begin, uint32_t end)
{
    const view seen = sorted->seen;
    const float radii = source->kind != BATCH_LIQUID ? 1
                        : seen.parallel              ? LIQUID_SHADOW
                                                     : LIQUID_REACH;
    for (uint32_t first = begin; first < end; first += LANES) {
        const vint items = vitems_from(first, end);
        const vvec3 center = points_in_view(&seen, source, items);
        const vfloat radius = vgather(source->set->arrays.sizes, items) * (0.5F * radii);
        const vint fields[] = {vbits(center.x), vbits(center.y), vbits(center.z), vbits(radius)};
        store_points(sorted->points + source->first_point + first, end - first, fields);

        const pixel_span across = sphere_span(sorted, 0, center.x, center.z, radius);
        const pixel_span down = sphere_span(sorted, 1, center.y, center.z, radius);
        const float nearest = seen.parallel ? -LARGEST_COORDINATE : seen.near_clip;
        const uint32_t seen_lanes = vmask_bits(
            is_usable(center) & vless(vsplat(0), radius) & vless(vsplat(nearest), center.z) &
            vless(radius, vsplat(LARGEST_COORDINATE)) & vless_int(across.first, across.last + 1) &
            vless_int(down.first, down.last + 1));
        int32_t sides[4][LANES];
        memcpy(sides, (vint[]){across.first, down.first, across.last, down.last}, sizeof sides);
        for (uint32_t lane = 0; lane < LANES && first + lane < end; lane++) {
            const pixel_box box = {(int16_t)sides[0][lane], (int16_t)sides[1][lane],
                                   (int16_t)sides[2][lane], (int16_t)sides[3][lane]};
            sorted->boxes[source->first + first + lane] = seen_lanes >> lane & 1 ? box : NO_BOX;
        }
    }
}

LANE_INLINE void fold_bounds(vfloat least, vfloat most, int axis, extent *bounds)
{
    float lanes[2][LANES];
    vstore(lanes[0], least);
    vstore(lanes[1], most);
    for (int lane = 0; lane < LANES; lane++) {
        bounds->least[axis] =
            lanes[0][lane] < bounds->least[axis] ? lanes[0][lane] : bounds->least[axis];
        bounds->most[axis] =
            lanes[1][lane] > bounds->most[axis] ? lanes[1][lane] : bounds->most[axis];
    }
}

void KERNEL(bound_points)(const view *seen, const batch *source, uint32_t begin, uint32_t end,
                          extent *bounds)
{
    vvec3 least = v3_splat(bounds->least);
    vvec3 most = v3_splat(bounds->most);
    for (uint32_t first = begin; first < end; first += LANES) {
        const vint items = vitems_from(first, end);
        const vvec3 point = points_in_view(seen, source, items);
        const vfloat radius = source->kind == BATCH_SPHERES
                                  ? vgather(source->set->arrays.sizes, items) * 0.5F
                                  : vsplat(0);
        const vmask usable = is_usable(point) & vless_equal(vsplat(0), radius) &
                             vless(radius, vsplat(LARGEST_COORDINATE));
        const vvec3 low = {vmin(point.x - radius, least.x), vmin(point.y - radius, least.y),
                           vmin(point.z - radius, least.z)};
        const vvec3 high = {vmax(point.x + radius, most.x), vmax(point.y + radius, most.y),
                            vmax(point.z + radius, most.z)};
        least = v3_select(usable, low, least);
        most = v3_select(usable, high, most);
    }
    fold_bounds(least.x, most.x, 0, bounds);
    fold_bounds(least.y, most.y, 1, bounds);
    fold_bounds(least.z, most.z, 2, bounds);
}

static bool is_dissolved(const geometry *shapes, const batch *source, uint32_t triangle)
{
    for (uint32_t index = 0; index < shapes->dissolve_count; index++) {
        const field_range *ranges = batch_ranges(source, &shapes->dissolves[index]);
        if (ranges && ranges[triangle].most < shapes->dissolves[index].progress) {
            return true;
        }
    }
    return false;
}

LANE_INLINE pixel_box box_around(const bins *sorted, const screen_point *outline, uint32_t count)
{
    screen_point least = outline[0];
    screen_point most = outline[0];
    for (uint32_t index = 1; index < count; index++) {
        least.x = lesser(least.x, outline[index].x);
        least.y = lesser(least.y, outline[index].y);
        most.x = greater(most.x, outline[index].x);
        most.y = greater(most.y, outline[index].y);
    }
    const int32_t inset = sorted->use == BINS_FOR_SAMPLES ? 0 : SUBPIXELS / 2 - 1;
    const int32_t left = greater((least.x + inset) >> SUBPIXEL_BITS, 0);
    const int32_t top = greater((least.y + inset) >> SUBPIXEL_BITS, 0);
    const int32_t right = lesser((most.x - inset) >> SUBPIXEL_BITS, sorted->seen.width - 1);
    const int32_t bottom = lesser((most.y - inset) >> SUBPIXEL_BITS, sorted->seen.height - 1);
    const pixel_box box = {(int16_t)left, (int16_t)top, (int16_t)right, (int16_t)bottom};
    return left <= right && top <= bottom ? box : NO_BOX;
}

LANE_INLINE pixel_box bound_outline(const bins *sorted, const batch *source,
                                    const screen_point *outline, uint32_t count)
{
    int64_t area = 0;
    for (uint32_t last = 2; last < count; last++) {
        area += outline_area(&outline[0], &outline[last - 1], &outline[last]);
    }
    const bool shows_both_sides = source->two_sided || sorted->seen.parallel;
    const bool is_seen = shows_both_sides ? area != 0 : area * source->front > 0;
    return is_seen ? box_around(sorted, outline, count) : NO_BOX;
}

void KERNEL(bound_triangles)(const bins *sorted, const batch *source, uint32_t begin, uint32_t end)
{
    for (uint32_t triangle = begin; triangle < end; triangle++) {
        screen_point outline[MAX_OUTLINE_POINTS];
        const uint32_t count = is_dissolved(sorted->shapes, source, triangle)
                                   ? 0
                                   : outline_of(sorted, source, triangle, outline);
        /* The usual count is spelled out so that its loops unroll. */
        sorted->boxes[source->first + triangle] =
            count == 3 ? bound_outline(sorted, source, outline, 3)
                       : bound_outline(sorted, source, outline, count);
    }
}
