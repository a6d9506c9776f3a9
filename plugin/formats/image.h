/* Decoding PNG and JPEG files, within limits. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

/* sRGB RGBA, top row first. */
typedef struct image {
    uint32_t width;
    uint32_t height;
    const uint8_t *pixels;
} image;

/* The pixels come from `memory`. The error gives only the cause: add the name with fail_within. */
bool image_decode(arena *memory, const void *bytes, size_t size, image *decoded, fln_error *error);
/* Its errors name the file. */
bool image_load(arena *memory, const char *path, image *decoded, fln_error *error);
