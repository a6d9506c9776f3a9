/* Screen-space fluid rendering. Particles are splatted into a depth and a thickness, a narrow-range
 * filter smooths the depth, and the surface is shaded over the finished picture. */
#pragma once

#include "render/shading/frame.h"

/* The surface ends where the summed weights fall to this. A lone particle's weight peaks at 1. */
#define LIQUID_EDGE_WEIGHT 0.6F

typedef struct liquid_tile {
    /* The picture behind the liquid. */
    _Alignas(64) float light[TILE_LIGHT];
    tile_occluders occluders;
    /* Means over the particles at each pixel, if the tile is wet. */
    float color[3 * TILE_PIXELS];
    float glow[TILE_PIXELS];
    float radius[TILE_PIXELS];
    int32_t nearest[TILE_PIXELS]; /* a primitive */
    bool is_wet;
} liquid_tile;

typedef struct liquid_map {
    liquid_tile *tiles;
    /* Whole pictures, at pixel (0, 0), with `margin` pixels of 0 around them. */
    float *weight;
    float *inverse_depth;
    float *spare;
    int32_t margin;
    int32_t pitch;
    work_buffer tile_buffer, map_buffer;
} liquid_map;

/* Starts a dry frame. False if memory ran out. */
bool liquid_begin(const fln_context *context, liquid_map *map, const bins *sorted);
/* Call it after every tile is splatted, and before any is shaded. */
void liquid_smooth(fln_context *context, const liquid_map *map, const bins *sorted);
void liquid_free(const fln_context *context, liquid_map *map);

/* One pass of the filter, along one axis. */
typedef struct liquid_filter {
    const float *source;
    float *result;
    ptrdiff_t step; /* from one tap to the next */
    float radii;    /* its half width, in particle radii */
} liquid_filter;

KERNEL_DECLARE(void, splat_liquid, (const frame *work, tile_scratch *tile));
KERNEL_DECLARE(void, filter_liquid,
               (const liquid_map *map, const bins *sorted, const liquid_filter *pass,
                uint32_t tile));
/* Lays the surface over a wet tile's `light`, and makes it the veil of its occluders. */
KERNEL_DECLARE(void, shade_liquid, (const frame *work, tile_scratch *tile));
