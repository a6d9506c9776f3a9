/* Everything that shading one tile reads, and the memory that it works in. */
#pragma once

#include "render/scene/target.h"
#include "render/shading/bloom.h"
#include "render/shading/lighting.h"
#include "render/shading/occlusion.h"

/* One sample is always at the pixel's centre, so their number is odd. */
enum { MAX_LAYERS = MAX_SAMPLES + 1 };

typedef struct frame {
    const bins *sorted;
    const lighting *lights;
    const depth_map *shadows;       /* NULL: nothing is in shadow */
    const occlusion_map *occlusion; /* NULL: everything is open to the sky */
    const bloom *glow;              /* NULL: nothing glows */
    const render_target *target;
    bool wants_light;
    bool wants_materials;
    uint32_t layer_count;
    sample_place places[MAX_LAYERS];
} frame;

/* A fragment is the samples of one pixel that one primitive covers. It is shaded once, at the first
 * of them. Its place holds that sample's x and y in the tile, in subpixels, and their number. */
enum { PLACE_Y_SHIFT = 14, PLACE_COUNT_SHIFT = 27 };
enum { MOST_FRAGMENTS = TILE_PIXELS * MAX_LAYERS + 2 * MAX_LANES };

typedef struct fragment_list {
    _Alignas(64) int32_t primitives[MOST_FRAGMENTS];
    int32_t places[MOST_FRAGMENTS];
    int32_t inverse_depth[MOST_FRAGMENTS]; /* the bits of floats */
    uint32_t count;
} fragment_list;

typedef struct tile_scratch {
    sample_layer layers[MAX_LAYERS];
    fragment_list waiting;
    fragment_list chosen;
    _Alignas(
        64) float uncovered[TILE_PIXELS]; /* the share of each pixel that no primitive covers */
    float light[3 * TILE_PIXELS];         /* one channel after another */
    float glow[3 * TILE_PIXELS];
    float behind[3 * TILE_PIXELS]; /* `light` before the surfaces that are being blended */
    bool blends;
    bool glows;
    int32_t left, top;
    int32_t width, height; /* of the part that lies in the picture */
} tile_scratch;

/* Lists the fragments of the layers in `waiting`, and fills `uncovered`. */
KERNEL_DECLARE(void, collect_fragments, (const frame *work, tile_scratch *tile));
/* Moves the fragments of the earliest batch from `waiting` to `chosen`, and returns the batch. */
KERNEL_DECLARE(void, choose_fragments,
               (const frame *work, tile_scratch *tile, const batch **source));

/* The first sets `light`. The second adds to it, or if `blends`, lays the fragments over it by
 * their alpha. Both write the planes of the G-buffer. */
KERNEL_DECLARE(void, shade_backdrop, (const frame *work, tile_scratch *tile));
KERNEL_DECLARE(void, shade_fragments, (const frame *work, tile_scratch *tile, const batch *source));

/* Tone-maps `light` into the "color" plane, and copies it to "radiance". */
KERNEL_DECLARE(void, tone_map_tile, (const frame *work, const tile_scratch *tile));
