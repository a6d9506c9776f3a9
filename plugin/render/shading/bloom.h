/* Bloom: emitted light is downsampled into a pyramid, blurred, and added to the picture. */
#pragma once

#include "base/isa.h"
#include "render/scene/scene.h"
#include "render/scene/work_buffer.h"

#include <stdatomic.h>

enum { GLOW_CELL = 4, MOST_GLOW_LEVELS = 12 };

typedef float glow_cell __attribute__((vector_size(16)));

typedef struct glow_level {
    glow_cell *cells;
    int32_t width, height;
} glow_level;

/* A cell of the first level is GLOW_CELL pixels across, and each level halves the last. */
typedef struct bloom {
    glow_level levels[MOST_GLOW_LEVELS];
    int32_t level_count;
    atomic_bool is_lit;
    work_buffer storage;
} bloom;

/* Starts a dark frame. False if memory ran out. */
bool bloom_begin(const fln_context *context, bloom *glow, int32_t width, int32_t height);

/* Takes a tile's three channels. Different tiles may come at once. */
void bloom_gather(bloom *glow, const float *channels, int32_t left, int32_t top);

/* Spreads what was gathered over the finished picture. */
void bloom_finish(fln_context *context, bloom *glow, float strength, const render_target *target);

KERNEL_DECLARE(void, add_glow_to_row,
               (const glow_level *level, float strength, const render_target *target, int32_t y));
