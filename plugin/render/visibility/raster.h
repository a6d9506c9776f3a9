/* Finds the nearest primitive at each sample of a tile, with edge functions and a depth buffer. */
#pragma once

#include "base/isa.h"
#include "render/visibility/bins.h"

/* A vector that starts at a row's last pixel must not reach the next row. */
enum { LAYER_PITCH = TILE_WIDTH + MAX_LANES, LAYER_SAMPLES = TILE_HEIGHT * LAYER_PITCH };
enum { NO_PRIMITIVE = -1 };

/* A sample's position, which is the same in every pixel. */
typedef struct sample_place {
    int32_t x, y; /* from the pixel's corner, in subpixels */
} sample_place;

#define CENTER_SAMPLE ((sample_place){SUBPIXELS / 2, SUBPIXELS / 2})

/* From these alphas up, a blended surface hides what is behind it; casts shadows and is written to
 * the G-buffer; and is drawn at all. */
#define OPAQUE_ALPHA 0.995F
#define SOLID_ALPHA 0.5F
#define VISIBLE_ALPHA 0.002F

/* The first two find the nearest surface of at least that alpha. The others are depth peeling: of
 * the blended surfaces in front of what the layers hold, they find the farthest or the nearest. */
typedef enum raster_pass {
    PASS_OPAQUE,
    PASS_SOLID,
    PASS_PEEL_FARTHEST,
    PASS_PEEL_NEAREST
} raster_pass;

/* One sample of each of a tile's pixels. */
typedef struct sample_layer {
    _Alignas(64) float inverse_depth[LAYER_SAMPLES];
    int32_t primitives[LAYER_SAMPLES];
    float peeled[LAYER_SAMPLES]; /* the best surface so far in a peeling pass */
    sample_place place;
} sample_layer;

/* Each layer's `place` must be set. `ground` is the inverse depth of a plane that hides what lies
 * behind it. Of two primitives at one depth the earlier wins. */
KERNEL_DECLARE(void, raster_tile,
               (const bins *sorted, uint32_t tile, const float ground[3], raster_pass pass,
                sample_layer *layers, uint32_t layer_count));

/* A peeling pass. A sample with no further surface gets NO_PRIMITIVE and keeps its depth. */
KERNEL_DECLARE(void, peel_tile,
               (const bins *sorted, uint32_t tile, raster_pass pass, sample_layer *layers,
                uint32_t layer_count));
