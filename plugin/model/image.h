/* A decoded picture. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

/* sRGB RGBA, top row first. */
typedef struct image {
    uint32_t width;
    uint32_t height;
    const uint8_t *pixels;
} image;

/* image_decode, for the rooms that cannot include `formats`. */
typedef bool (*image_decoder)(arena *memory, const void *bytes, size_t size, image *decoded,
                              fln_error *error);
