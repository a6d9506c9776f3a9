/* Holds a picture of animation textures in about a quarter of its size, with no loss. Particles are
 * played frame by frame but stored run by run, so no row is complete before the last frame.
 *
 * A texel is kept as four bytes: how many units each value is from where the last two texels of its
 * run point. One that cannot be told so is kept whole. */
#pragma once

#include "base/buffer.h"

typedef struct packed_texels {
    /* The first `even_count` values are multiples of a step, and the rest are as from round_size.
     */
    uint32_t even_count;
    uint32_t *codes; /* one for each texel */
    buffer whole;
} packed_texels;

/* What the texels so far say of the next. */
typedef struct texel_trend {
    float last[4];
    float before[4];
    float step;
} texel_trend;

/* Keeps the texel at `index`, which is `place` texels into its run. `trend` is the run's own. */
void texels_pack(packed_texels *texels, uint32_t index, uint32_t place, const float values[4],
                 float step, texel_trend *trend);

/* Texels must be unpacked in order, all with one `trend`. */
void texels_unpack(const packed_texels *texels, uint32_t index, float values[4],
                   texel_trend *trend);
