/* A texture and its mipmaps. */
#pragma once

#include "model/image.h"

enum { MAX_TEXTURE_LEVELS = 16 };

/* Level n has sides of side >> n, but at least 1. */
typedef struct mipmap {
    const int32_t *texels; /* sRGB RGBA bytes; NULL for a texture that is left out */
    int32_t level_starts[MAX_TEXTURE_LEVELS];
    int32_t last_level;
    int32_t width;
    int32_t height;
    uint32_t flags; /* FLN_TEXTURE_ bits */
    uint8_t least_alpha;
} mipmap;

bool mipmap_create(arena *memory, const image *picture, uint32_t flags, mipmap *result,
                   fln_error *error);
