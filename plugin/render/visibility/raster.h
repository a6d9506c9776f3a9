/* Visibility: finds the nearest primitive at each sample of one tile. Nothing is shaded here. */
#pragma once

#include "base/isa.h"
#include "render/visibility/bins.h"

/* A vector that starts at a row's last pixel must not reach the next row. */
enum { LAYER_PITCH = TILE_WIDTH + MAX_LANES, LAYER_SAMPLES = TILE_HEIGHT * LAYER_PITCH };
enum { NO_PRIMITIVE = -1 };

/* The same place in every pixel. */
typedef struct sample_place {
    int32_t x, y;      /* from the pixel's corner, in subpixels */
    float least_alpha; /* a see-through surface with less leaves this sample uncovered */
} sample_place;

#define CENTER_SAMPLE ((sample_place){SUBPIXELS / 2, SUBPIXELS / 2, 0.5F})

/* One sample of each of a tile's pixels. */
typedef struct sample_layer {
    _Alignas(64) float nearness[LAYER_SAMPLES];
    int32_t primitives[LAYER_SAMPLES];
    sample_place place;
} sample_layer;

/* Each layer's `place` must be set. `ground` is the nearness of a plane that hides what lies
 * behind it. Of two primitives at one depth the earlier wins. */
KERNEL_DECLARE(void, raster_tile,
               (const bins *sorted, uint32_t tile, const float ground[3], sample_layer *layers,
                uint32_t layer_count));
