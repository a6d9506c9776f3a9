/* Linear colours as sRGB bytes. */
#pragma once

#include "base/lanes.h"
#include "base/srgb.h"

/* Fine enough that a colour written in a recipe as bytes comes back as the same bytes. */
enum { SRGB_TABLE_STEPS = 16384 };

typedef struct srgb_table {
    uint8_t levels[SRGB_TABLE_STEPS + 1];
} srgb_table;

static inline void srgb_table_fill(srgb_table *table)
{
    for (int step = 0; step <= SRGB_TABLE_STEPS; step++) {
        table->levels[step] =
            (uint8_t)(255 * srgb_from_linear((double)step / SRGB_TABLE_STEPS) + 0.5);
    }
}

static inline void srgb_bytes(const srgb_table *table, const float color[4], uint8_t bytes[4])
{
    for (int i = 0; i < 3; i++) {
        bytes[i] = table->levels[(int)(vsaturate(color[i]) * SRGB_TABLE_STEPS + 0.5F)];
    }
    bytes[3] = (uint8_t)(vsaturate(color[3]) * 255 + 0.5F);
}
