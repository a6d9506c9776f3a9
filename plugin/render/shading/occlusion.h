/* Screen-space ambient occlusion (SSAO), from a depth map of reduced size. */
#pragma once

#include "render/visibility/depth_map.h"

enum { FULLY_OPEN = 255 };

typedef struct occlusion_map {
    depth_map depth;
    int32_t shift; /* a cell is 1 << shift pixels across */
    int32_t columns;
    bool *busy_tiles; /* the other tiles have no occlusion */
    /* As wide as `depth`, with no margin. Each cell is its inverse depth, with the lowest byte
     * replaced by its unoccluded share (up to FULLY_OPEN), so that one look-up gives both. */
    float *cells;
    work_buffer tile_buffer, cell_buffer;
} occlusion_map;

/* `radius` is in pixels of `camera`. The rest is as for depth_map_draw. */
bool occlusion_draw(fln_context *context, occlusion_map *map, const geometry *shapes,
                    const view *camera, float radius, const float ground[3], bins *sorted,
                    sample_layer *scratch, fln_error *error);
void occlusion_free(const fln_context *context, occlusion_map *map);

static inline bool occlusion_reaches(const occlusion_map *map, int32_t x, int32_t y)
{
    return map->busy_tiles[(y >> map->shift) / TILE_HEIGHT * map->columns +
                           (x >> map->shift) / TILE_WIDTH];
}

enum { TAP_PAIRS = 32 };

/* Two samples at opposite offsets from a cell. */
typedef struct tap_pair {
    int32_t offset;
    float slope; /* turns a relative difference in inverse depth into rise over run */
    float span;  /* its length over the radius */
} tap_pair;

KERNEL_DECLARE(void, occlude_tile,
               (const occlusion_map *map, const tap_pair *taps, uint32_t tap_count, int32_t left,
                int32_t top));
