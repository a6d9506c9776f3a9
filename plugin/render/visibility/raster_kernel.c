#include "render/visibility/cutout_lanes.h"
#include "render/visibility/outline.h"

#include <float.h>

enum { LARGEST_EDGE_VALUE = 1 << 30, PREFETCH_DISTANCE = 6 };

typedef struct tile_work {
    const bins *sorted;
    int32_t left, top;
    sample_layer *layers;
    uint32_t layer_count;
    raster_pass pass;
} tile_work;

LANE_INLINE vfloat sample_columns(int32_t x, int32_t subpixels)
{
    return vto_float(vlane_index() + x) + (float)subpixels / SUBPIXELS;
}

LANE_INLINE float sample_row(int32_t y, int32_t subpixels)
{
    return (float)y + (float)subpixels / SUBPIXELS;
}

/* Not a masked store: the next primitive often loads these pixels at once, and would wait. */
LANE_INLINE void cover(sample_layer *layer, int32_t at, vmask covered, vfloat inverse_depth,
                       int32_t primitive)
{
    vstore(layer->inverse_depth + at,
           vselect(covered, inverse_depth, vload(layer->inverse_depth + at)));
    vstore_int(layer->primitives + at,
               vselect_int(covered, vsplat_int(primitive), vload_int(layer->primitives + at)));
}

static void clear_layer(const tile_work *tile, sample_layer *layer, const float ground[3])
{
    for (int32_t y = 0; y < TILE_HEIGHT; y++) {
        const vfloat row = vsplat(sample_row(tile->top + y, layer->place.y));
        for (int32_t x = 0; x < TILE_WIDTH; x += LANES) {
            const vfloat plane =
                plane_at(ground, sample_columns(tile->left + x, layer->place.x), row);
            vstore(layer->inverse_depth + y * LAYER_PITCH + x, vmax(plane, vsplat(0)));
            vstore_int(layer->primitives + y * LAYER_PITCH + x, vsplat_int(NO_PRIMITIVE));
        }
    }
}

/* A bit for each row where a depth of `front` would pass the depth test. Most spheres of a dense
 * cloud are hidden, and this saves them a square root and a division. */
LANE_INLINE uint32_t rows_in_front(const sample_layer *layer, region area, int32_t x, vmask in_area,
                                   float front)
{
    uint32_t rows = 0;
    for (int32_t y = area.bottom; y >= area.top; y--) {
        rows = 2 * rows + vany(in_area & vless(vload(layer->inverse_depth + y * LAYER_PITCH + x),
                                               vsplat(front)));
    }
    return rows << area.top;
}

/* Measures from where each ray passes the centre's depth, so that a small, far sphere loses no
 * digits: with w the miss there and d the ray, solves |w + t d| = radius. */
LANE_INLINE void draw_sphere_in_perspective(const tile_work *tile, sample_layer *layer, region area,
                                            const float sphere[4], int32_t primitive)
{
    const view *seen = &tile->sorted->seen;
    const float slope = 1 / seen->scale;
    const float depth = sphere[2];
    const vfloat nearest = vsplat(1 / seen->near_clip);
    const float front = depth > sphere[3] * 1.1F ? 1.0001F / (depth - sphere[3]) : FLT_MAX;
    const float first_row = sample_row(tile->top, layer->place.y) - seen->center[1];
    for (int32_t x = area.left; x <= area.right; x += LANES) {
        const vmask in_area = vless_int(vlane_index() + x, vsplat_int(area.right + 1));
        const vfloat ray_x =
            (sample_columns(tile->left + x, layer->place.x) - seen->center[0]) * slope;
        const vfloat miss_x = ray_x * depth - sphere[0];
        const vfloat column_a = ray_x * ray_x + 1.0F;
        const vfloat column_b = ray_x * miss_x;
        const vfloat column_c = sphere[3] * sphere[3] - miss_x * miss_x;
        for (uint32_t rows = rows_in_front(layer, area, x, in_area, front); rows;
             rows &= rows - 1) {
            const int32_t y = __builtin_ctz(rows);
            const vfloat ray_y = vsplat((first_row + (float)y) * slope);
            const vfloat miss_y = ray_y * depth - sphere[1];
            const vfloat a = column_a + ray_y * ray_y;
            const vfloat b = column_b + ray_y * miss_y;
            const vfloat discriminant = b * b + a * (column_c - miss_y * miss_y);
            /* A miss gives NaN, which fails the comparisons. */
            const vfloat inverse_depth = a / (a * depth - b - vsqrt(discriminant));
            const int32_t at = y * LAYER_PITCH + x;
            const vmask nearer = vless(vload(layer->inverse_depth + at), inverse_depth);
            cover(layer, at, in_area & nearer & vless(inverse_depth, nearest), inverse_depth,
                  primitive);
        }
    }
}

LANE_INLINE void draw_sphere_in_parallel(const tile_work *tile, sample_layer *layer, region area,
                                         const float sphere[4], int32_t primitive)
{
    const view *seen = &tile->sorted->seen;
    const float metres = 1 / seen->scale;
    for (int32_t x = area.left; x <= area.right; x += LANES) {
        const vmask in_area = vless_int(vlane_index() + x, vsplat_int(area.right + 1));
        const vfloat miss_x =
            (pixel_centers(tile->left + x) - seen->center[0]) * metres - sphere[0];
        const vfloat column = sphere[3] * sphere[3] - miss_x * miss_x;
        for (int32_t y = area.top; y <= area.bottom; y++) {
            const float miss_y =
                ((float)(tile->top + y) + 0.5F - seen->center[1]) * metres - sphere[1];
            const vfloat inverse_depth = vsqrt(column - miss_y * miss_y) - sphere[2];
            const int32_t at = y * LAYER_PITCH + x;
            const vmask nearer = vless(vload(layer->inverse_depth + at), inverse_depth);
            cover(layer, at, in_area & nearer, inverse_depth, primitive);
        }
    }
}

static const uint32_t *draw_spheres(const tile_work *tile, const batch *source,
                                    const uint32_t *entry, const uint32_t *end)
{
    const bins *sorted = tile->sorted;
    const seen_point *points = sorted->points + source->first_point;
    for (; entry < end && *entry - source->first < source->count; entry++) {
        if (end - entry > PREFETCH_DISTANCE &&
            entry[PREFETCH_DISTANCE] - source->first < source->count) {
            __builtin_prefetch(&points[entry[PREFETCH_DISTANCE] - source->first]);
            __builtin_prefetch(&sorted->boxes[entry[PREFETCH_DISTANCE]]);
        }
        const seen_point point = points[*entry - source->first];
        const region area = region_in_tile(sorted->boxes[*entry], tile->left, tile->top);
        for (uint32_t layer = 0; layer < tile->layer_count; layer++) {
            sample_layer *samples = &tile->layers[layer];
            if (sorted->seen.parallel) {
                draw_sphere_in_parallel(tile, samples, area, point.sphere, (int32_t)*entry);
            } else {
                draw_sphere_in_perspective(tile, samples, area, point.sphere, (int32_t)*entry);
            }
        }
    }
    return entry;
}

/* At least 0 on the inner side. Places are in subpixels from the tile's corner. */
typedef struct edge {
    int32_t per_x, per_y;
    int64_t at_corner;
} edge;

typedef struct triangle_setup {
    edge edges[3];
    float inverse_depth[3]; /* as a plane over pixels from the first point */
    float first[2];
    region area;
    int32_t primitive;
} triangle_setup;

/* The top-left rule: a sample exactly on an edge is inside only if that is a top or left edge. */
LANE_INLINE edge edge_between(const tile_work *tile, const screen_point *from,
                              const screen_point *to)
{
    const int32_t per_x = from->y - to->y;
    const int32_t per_y = to->x - from->x;
    const bool owns_samples = (per_x > 0) | ((per_x == 0) & (per_y > 0));
    return (edge){per_x, per_y,
                  (int64_t)per_x * (tile->left * SUBPIXELS - from->x) +
                      (int64_t)per_y * (tile->top * SUBPIXELS - from->y) - !owns_samples};
}

/* The edge at a sample, in whole pixels' steps. Only its sign matters, so a value too far from 0
 * to change sign within the tile is cut down to fit. */
LANE_INLINE vint edge_at(const edge *side, int32_t x, int32_t y, sample_place place)
{
    const int64_t exact = side->at_corner + (int64_t)side->per_x * (x * SUBPIXELS + place.x) +
                          (int64_t)side->per_y * (y * SUBPIXELS + place.y);
    int64_t value = exact >> SUBPIXEL_BITS;
    value = value < LARGEST_EDGE_VALUE ? value : LARGEST_EDGE_VALUE;
    value = value > -LARGEST_EDGE_VALUE ? value : -LARGEST_EDGE_VALUE;
    return (int32_t)value + side->per_x * vlane_index();
}

LANE_INLINE void fill_triangle(const tile_work *tile, sample_layer *layer,
                               const triangle_setup *setup, holed_triangle *holed)
{
    const sample_place place = layer->place;
    const region area = setup->area;
    const edge *edges = setup->edges;
    for (int32_t x = area.left; x <= area.right; x += LANES) {
        vint first = edge_at(&edges[0], x, area.top, place);
        vint second = edge_at(&edges[1], x, area.top, place);
        vint third = edge_at(&edges[2], x, area.top, place);
        const vfloat columns = sample_columns(tile->left + x, place.x);
        const vfloat along =
            (columns - setup->first[0]) * setup->inverse_depth[0] + setup->inverse_depth[2];
        vfloat row = vsplat(sample_row(tile->top + area.top, place.y) - setup->first[1]);
        for (int32_t y = area.top; y <= area.bottom; y++, row += 1.0F) {
            const int32_t at = y * LAYER_PITCH + x;
            const vfloat inverse_depth = along + row * setup->inverse_depth[1];
            const vmask covered = vless_int(vsplat_int(-1), first | second | third) &
                                  vless(vload(layer->inverse_depth + at), inverse_depth);
            if (!holed) {
                cover(layer, at, covered, inverse_depth, setup->primitive);
            } else if (vany(covered)) {
                cover_later(holed, layer, at, covered,
                            (vvec3){columns, row + setup->first[1], inverse_depth});
            }
            first += edges[0].per_y;
            second += edges[1].per_y;
            third += edges[2].per_y;
        }
    }
}

LANE_INLINE void draw_triangle(const tile_work *tile, const screen_point *a, const screen_point *b,
                               const screen_point *c, uint32_t primitive, holed_triangle *holed)
{
    const int64_t area = outline_area(a, b, c);
    if (area == 0) {
        return;
    }
    const screen_point *second = area > 0 ? b : c;
    const screen_point *third = area > 0 ? c : b;
    const float per_area = (float)SUBPIXELS / (float)area;
    const float to_b = (b->inverse_depth - a->inverse_depth) * per_area;
    const float to_c = (c->inverse_depth - a->inverse_depth) * per_area;
    const triangle_setup setup = {
        .edges = {edge_between(tile, a, second), edge_between(tile, second, third),
                  edge_between(tile, third, a)},
        .inverse_depth = {to_b * (float)(c->y - a->y) - to_c * (float)(b->y - a->y),
                          to_c * (float)(b->x - a->x) - to_b * (float)(c->x - a->x),
                          a->inverse_depth},
        .first = {(float)a->x / SUBPIXELS, (float)a->y / SUBPIXELS},
        .area = region_in_tile(tile->sorted->boxes[primitive], tile->left, tile->top),
        .primitive = (int32_t)primitive};
    for (uint32_t layer = 0; layer < tile->layer_count; layer++) {
        fill_triangle(tile, &tile->layers[layer], &setup, holed);
    }
}

LANE_INLINE void draw_outline(const tile_work *tile, const batch *source, uint32_t primitive,
                              holed_triangle *holed)
{
    screen_point outline[MAX_OUTLINE_POINTS];
    const uint32_t count = outline_of(tile->sorted, source, primitive - source->first, outline);
    for (uint32_t last = 2; last < count; last++) {
        draw_triangle(tile, &outline[0], &outline[last - 1], &outline[last], primitive, holed);
    }
}

static void draw_with_cutouts(const tile_work *tile, const batch *source, uint32_t primitive)
{
    holed_triangle holed;
    holed.sorted = tile->sorted;
    holed.source = source;
    holed.primitive = primitive;
    holed.layers = tile->layers;
    holed.pass = tile->pass;
    holed.count = 0;
    draw_outline(tile, source, primitive, &holed);
    if (holed.count > 0) {
        cover_where_solid(&holed);
    }
}

static const uint32_t *draw_triangles(const tile_work *tile, const batch *source,
                                      const uint32_t *entry, const uint32_t *end)
{
    for (; entry < end && *entry - source->first < source->count; entry++) {
        if (may_have_cutouts(tile->sorted->shapes, source, *entry - source->first)) {
            draw_with_cutouts(tile, source, *entry);
        } else {
            draw_outline(tile, source, *entry, NULL);
        }
    }
    return entry;
}

static const uint32_t *skip_batch(const batch *source, const uint32_t *entry, const uint32_t *end)
{
    while (entry < end && *entry - source->first < source->count) {
        entry++;
    }
    return entry;
}

void KERNEL(raster_tile)(const bins *sorted, uint32_t tile, const float ground[3], raster_pass pass,
                         sample_layer *layers, uint32_t layer_count)
{
    const tile_work work = {
        sorted, bins_tile_left(sorted, tile), bins_tile_top(sorted, tile), layers, layer_count,
        pass};
    for (uint32_t layer = 0; layer < layer_count; layer++) {
        clear_layer(&work, &layers[layer], ground);
    }
    const uint32_t *entry = sorted->entries + sorted->starts[tile];
    const uint32_t *end = sorted->entries + sorted->starts[tile + 1];
    while (entry < end) {
        const batch *source = geometry_batch_of(sorted->shapes, *entry);
        entry = batch_has_triangles(source) ? draw_triangles(&work, source, entry, end)
                : batch_is_splatted(source) && !sorted->seen.parallel
                    ? skip_batch(source, entry, end)
                    : draw_spheres(&work, source, entry, end);
    }
}

static void keep_peeled_depths(sample_layer *layer)
{
    for (int32_t at = 0; at < LAYER_SAMPLES; at += LANES) {
        const vmask none = vequal_int(vload_int(layer->primitives + at), vsplat_int(NO_PRIMITIVE));
        vstore(layer->inverse_depth + at,
               vselect(none, vload(layer->inverse_depth + at), vload(layer->peeled + at)));
    }
}

void KERNEL(peel_tile)(const bins *sorted, uint32_t tile, raster_pass pass, sample_layer *layers,
                       uint32_t layer_count)
{
    const tile_work work = {
        sorted, bins_tile_left(sorted, tile), bins_tile_top(sorted, tile), layers, layer_count,
        pass};
    for (uint32_t layer = 0; layer < layer_count; layer++) {
        for (int32_t at = 0; at < LAYER_SAMPLES; at += LANES) {
            vstore_int(layers[layer].primitives + at, vsplat_int(NO_PRIMITIVE));
        }
    }
    for (uint32_t index = sorted->starts[tile]; index < sorted->starts[tile + 1]; index++) {
        const batch *source = geometry_batch_of(sorted->shapes, sorted->entries[index]);
        if (source->part && source->part->is_blended) {
            draw_with_cutouts(&work, source, sorted->entries[index]);
        }
    }
    for (uint32_t layer = 0; layer < layer_count; layer++) {
        keep_peeled_depths(&layers[layer]);
    }
}
