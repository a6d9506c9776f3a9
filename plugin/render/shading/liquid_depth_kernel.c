/* A liquid's depth and thickness. */
#include "base/lanes_records.h"
#include "render/shading/liquid.h"
#include "render/shading/tile_lanes.h"

/* The depth comes from spheres this much larger than the particles, so that they leave no gaps. */
#define CORE_RADII 1.3F
/* A bump that is higher than this many radii is another surface, and is not smoothed away. */
#define FILTER_RANGE 2.5F
/* Nor is a slope that is steeper than this. */
#define STEEPEST_SLOPE 8.0F

/* Working channels of a tile. The fringe is where a particle adds weight, outside its core. */
typedef struct splat_sums {
    float *weight;
    float *core;   /* inverse depth */
    float *fringe; /* likewise */
} splat_sums;

LANE_INLINE void add_weighted(float *sum, vfloat weight, float value)
{
    vstore(sum, vload(sum) + weight * value);
}

LANE_INLINE void keep_nearest(const splat_sums *sums, liquid_tile *wet, int32_t at, vfloat core,
                              vfloat fringe, uint32_t primitive)
{
    const vfloat old_core = vload(sums->core + at);
    const vfloat old_fringe = vload(sums->fringe + at);
    const vmask is_nearest =
        vless(old_core, core) | (vequal(old_core, vsplat(0)) & vless(old_fringe, fringe));
    vstore(sums->core + at, vmax(old_core, core));
    vstore(sums->fringe + at, vmax(old_fringe, fringe));
    vstore_int(wet->nearest + at, vselect_int(is_nearest, vsplat_int((int32_t)primitive),
                                              vload_int(wet->nearest + at)));
}

static void splat(const bins *sorted, const batch *source, uint32_t primitive,
                  const tile_scratch *tile, const splat_sums *sums, liquid_tile *wet)
{
    const view *seen = &sorted->seen;
    const size_t index = primitive - source->first;
    const float *sphere = sorted->points[source->first_point + index].sphere;
    const float *color = source->set->arrays.colors + 4 * index;
    const float glow = source->set->glow ? source->set->glow[index] : 0;
    const float radius = sphere[3] / LIQUID_REACH;
    const float metres = sphere[2] / seen->scale;
    const region area = region_in_tile(sorted->boxes[primitive], tile->left, tile->top);
    for (int32_t x = first_column(area); x <= area.right; x += LANES) {
        const vmask in_area = columns_within(area, x);
        const vfloat across =
            (pixel_centers(tile->left + x) - seen->center[0]) * metres - sphere[0];
        for (int32_t y = area.top; y <= area.bottom; y++) {
            const int32_t at = y * TILE_WIDTH + x;
            const float down =
                ((float)(tile->top + y) + 0.5F - seen->center[1]) * metres - sphere[1];
            const vfloat miss = across * across + down * down;
            const vfloat inside = vmax(1.0F - miss * (1 / (sphere[3] * sphere[3])), vsplat(0));
            const vfloat shown = share_in_front(vload(tile->occluders.far + at),
                                                vsplat(sphere[2] - radius), vsplat(2 * radius));
            const vfloat weight = vselect(in_area, inside * inside * shown, vsplat(0));
            const vmask counts = vless(vsplat(0), weight);
            if (!vany(counts)) {
                continue;
            }
            add_weighted(sums->weight + at, weight, 1);
            add_weighted(wet->radius + at, weight, radius);
            add_weighted(wet->glow + at, weight, glow);
            for (ptrdiff_t channel = 0; channel < 3; channel++) {
                add_weighted(wet->color + channel * TILE_PIXELS + at, weight, color[channel]);
            }
            const vfloat height = CORE_RADII * CORE_RADII * radius * radius - miss;
            const vfloat front = vmax(sphere[2] - vsqrt(height), vsplat(seen->near_clip));
            keep_nearest(sums, wet, at,
                         vselect(counts & vless(vsplat(0), height), 1.0F / front, vsplat(0)),
                         vselect(counts, vsplat(1 / sphere[2]), vsplat(0)), primitive);
        }
    }
}

static void store_means(const liquid_map *map, const tile_scratch *tile, const splat_sums *sums,
                        liquid_tile *wet)
{
    for (int32_t at = 0; at < TILE_PIXELS; at += LANES) {
        const ptrdiff_t pixel =
            (ptrdiff_t)(tile->top + at / TILE_WIDTH) * map->pitch + tile->left + at % TILE_WIDTH;
        const vfloat weight = vload(sums->weight + at);
        const vfloat per_weight = 1.0F / vmax(weight, vsplat(1e-9F));
        const vfloat core = vload(sums->core + at);
        const vfloat front = vselect(vless(vsplat(0), core), core, vload(sums->fringe + at));
        vstore(map->weight + pixel, weight);
        vstore(map->inverse_depth + pixel,
               vselect(vless(vsplat(LIQUID_EDGE_WEIGHT / 4), weight), front, vsplat(0)));
        vstore(wet->radius + at, vload(wet->radius + at) * per_weight);
        vstore(wet->glow + at, vload(wet->glow + at) * per_weight);
        v3_store(wet->color + at, TILE_PIXELS,
                 v3_scale(v3_load(wet->color + at, TILE_PIXELS), per_weight));
    }
}

void KERNEL(splat_liquid)(const frame *work, tile_scratch *tile)
{
    const bins *sorted = work->sorted;
    liquid_tile *wet = &work->liquid->tiles[tile->index];
    const splat_sums sums = {tile->behind, tile->behind + TILE_PIXELS,
                             tile->behind + 2 * TILE_PIXELS};
    wet->is_wet = false;
    for (uint32_t entry = sorted->starts[tile->index]; entry < sorted->starts[tile->index + 1];
         entry++) {
        const batch *source = geometry_batch_of(sorted->shapes, sorted->entries[entry]);
        if (source->kind != BATCH_LIQUID) {
            continue;
        }
        if (!wet->is_wet) {
            memset(tile->behind, 0, sizeof tile->behind);
            memset(wet->color, 0, sizeof wet->color);
            memset(wet->glow, 0, sizeof wet->glow);
            memset(wet->radius, 0, sizeof wet->radius);
            wet->is_wet = true;
        }
        splat(sorted, source, sorted->entries[entry], tile, &sums, wet);
    }
    if (wet->is_wet) {
        store_means(work->liquid, tile, &sums, wet);
    }
}

/* Taps come in opposite pairs. Inverse depth is linear across a plane, so a plane stays as it is at
 * any slant, and so does the edge of the liquid. */
LANE_INLINE vfloat filter_pixels(const float *center, ptrdiff_t step, vfloat width, vfloat range,
                                 float scale)
{
    const vfloat own = vload(center);
    const vfloat per_width = 1.0F / vmax(width, vsplat(1));
    const vfloat per_range = 1.0F / vmax(range, vsplat(1e-30F));
    const vfloat steepest = own * (2 * STEEPEST_SLOPE / scale);
    vfloat sum = vsplat(0);
    vfloat total = vsplat(0.5F);
    for (int32_t tap = 1; vany(vless(vsplat((float)tap), width)); tap++) {
        const vfloat first = vload(center + tap * step);
        const vfloat second = vload(center - tap * step);
        const vfloat bump = (first + second) * 0.5F - own;
        const vfloat far = (float)tap * per_width;
        const vfloat odd = bump * per_range;
        const vfloat nearness =
            vmax(1.0F - far * far, vsplat(0)) * vmax(1.0F - odd * odd, vsplat(0));
        const vmask counts = vless(vsplat((float)tap), width) &
                             vless(vsplat(0), vmin(first, second)) &
                             vless(vabs(first - second), steepest * (float)tap + range + range);
        const vfloat weight = vselect(counts, nearness * nearness, vsplat(0));
        sum += weight * bump;
        total += weight;
    }
    return own + sum / total;
}

void KERNEL(filter_liquid)(const liquid_map *map, const bins *sorted, const liquid_filter *pass,
                           uint32_t tile)
{
    const float scale = sorted->seen.scale;
    const ptrdiff_t corner =
        (ptrdiff_t)bins_tile_top(sorted, tile) * map->pitch + bins_tile_left(sorted, tile);
    for (int32_t at = 0; at < TILE_PIXELS; at += LANES) {
        const ptrdiff_t pixel =
            corner + (ptrdiff_t)(at / TILE_WIDTH) * map->pitch + at % TILE_WIDTH;
        const vfloat inverse_depth = vload(pass->source + pixel);
        const vfloat angle = vload(map->tiles[tile].radius + at) * inverse_depth;
        const vfloat width = vmin(angle * (scale * pass->radii), vsplat((float)map->margin));
        vstore(pass->result + pixel, filter_pixels(pass->source + pixel, pass->step, width,
                                                   angle * inverse_depth * FILTER_RANGE, scale));
    }
}
