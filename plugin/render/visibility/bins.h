/* The geometry as one view sees it: its points on screen, and its primitives sorted into tiles. */
#pragma once

#include "render/scene/view.h"
#include "render/shapes/geometry.h"

enum { TILE_WIDTH = 64, TILE_HEIGHT = 32, TILE_PIXELS = TILE_WIDTH * TILE_HEIGHT };

/* Corners snap to 1/256 pixel, so that triangles that share an edge agree on it exactly. */
enum { SUBPIXEL_BITS = 8, SUBPIXELS = 1 << SUBPIXEL_BITS };

typedef struct screen_point {
    int32_t x, y;
    float inverse_depth;
    uint32_t outside; /* a bit for each clipping plane that it lies beyond; then it has no place */
} screen_point;

typedef union seen_point {
    screen_point corner;
    float sphere[4]; /* the centre in view space, and the radius */
} seen_point;

/* Both ends are included. */
typedef struct pixel_box {
    int16_t left, top, right, bottom;
} pixel_box;

#define NO_BOX ((pixel_box){1, 1, 0, 0})

/* In pixels from the tile's corner. Both ends are included. */
typedef struct region {
    int32_t left, top, right, bottom;
} region;

/* A depth map has only what hides light, and the other two have everything. Only the last samples
 * pixels anywhere but at their centres. */
typedef enum bins_use { BINS_FOR_DEPTH_MAP, BINS_FOR_CENTERS, BINS_FOR_SAMPLES } bins_use;

typedef struct bins {
    view seen;
    const geometry *shapes;
    bins_use use;
    int32_t columns;
    int32_t rows;
    seen_point *points;
    pixel_box *boxes;  /* one a primitive */
    uint32_t *starts;  /* where each tile's entries start, and where the last one's end */
    uint32_t *entries; /* primitives, in order within each tile */
    work_buffer point_buffer, box_buffer, start_buffer, count_buffer, entry_buffer;
} bins;

/* A parallel view is the sun's: it sees both sides of what casts a shadow, and nothing else. */
bool bins_fill(fln_context *context, bins *sorted, const geometry *shapes, const view *seen,
               bins_use use, fln_error *error);
void bins_free(const fln_context *context, bins *sorted);

static inline int32_t lesser(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static inline int32_t greater(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

static inline region region_in_tile(pixel_box box, int32_t left, int32_t top)
{
    return (region){greater(box.left - left, 0), greater(box.top - top, 0),
                    lesser(box.right - left, TILE_WIDTH - 1),
                    lesser(box.bottom - top, TILE_HEIGHT - 1)};
}

static inline uint32_t bins_tile_count(const bins *sorted)
{
    return (uint32_t)(sorted->columns * sorted->rows);
}

static inline bool bins_tile_is_empty(const bins *sorted, uint32_t tile)
{
    return sorted->starts[tile] == sorted->starts[tile + 1];
}

static inline int32_t bins_tile_left(const bins *sorted, uint32_t tile)
{
    return (int32_t)tile % sorted->columns * TILE_WIDTH;
}

static inline int32_t bins_tile_top(const bins *sorted, uint32_t tile)
{
    return (int32_t)tile / sorted->columns * TILE_HEIGHT;
}
