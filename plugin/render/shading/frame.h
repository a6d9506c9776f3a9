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
    const depth_map *shadows;        /* NULL: nothing is in shadow */
    const occlusion_map *occlusion;  /* NULL: everything is open to the sky */
    bloom *glow;                     /* NULL: nothing glows */
    const struct liquid_map *liquid; /* NULL: there is none */
    const view *next_view;           /* one frame later; NULL: nothing moves */
    float next_seconds;
    shutter_moment moment;
    float *sums; /* for a blur: each tile's `light`, summed over the moments so far */
    const render_target *target;
    bool wants_light;
    bool wants_materials;
    bool has_alpha;  /* if not, every pixel is opaque, whatever its alpha channel holds */
    bool has_splats; /* if not, `occluders` are not kept */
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

/* A tile's light is one channel after another: red, green and blue, premultiplied, and alpha. */
enum { TILE_ALPHA = 3 * TILE_PIXELS, TILE_LIGHT = 4 * TILE_PIXELS };

/* What hides a sprite or a liquid at each pixel. All depths are inverse. A pixel's samples are
 * reduced to two depths, so that the edge of what hides them stays smooth. */
typedef struct tile_occluders {
    float near[TILE_PIXELS];
    float far[TILE_PIXELS];
    float near_share[TILE_PIXELS];
    float veil[TILE_PIXELS];          /* the nearest see-through surface */
    float transmittance[TILE_PIXELS]; /* of all see-through surfaces */
} tile_occluders;

typedef struct tile_scratch {
    sample_layer layers[MAX_LAYERS];
    fragment_list waiting;
    fragment_list chosen;
    /* The share of each pixel that no primitive covers. */
    _Alignas(64) float uncovered[TILE_PIXELS];
    float light[TILE_LIGHT];
    float glow[3 * TILE_PIXELS];
    /* `light` and the transmittance before the surfaces that are being blended. */
    float behind[TILE_LIGHT];
    float transmittance_behind[TILE_PIXELS];
    tile_occluders occluders;
    bool blends;
    bool glows;
    uint32_t index;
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

/* Fills `occluders` from the layers, before any surface is blended. */
KERNEL_DECLARE(void, find_occluders, (const frame *work, tile_scratch *tile));
/* Adds the sprites to `light`. */
KERNEL_DECLARE(void, add_sprites, (const frame *work, tile_scratch *tile));

/* Tone-maps `light` into the "color" plane, and copies it to "radiance" and "alpha". */
KERNEL_DECLARE(void, tone_map_tile, (const frame *work, const tile_scratch *tile));
