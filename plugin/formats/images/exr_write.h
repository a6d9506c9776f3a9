/* Writes an RGBA EXR a few rows at a time, for pictures too large to hold whole. */
#pragma once

#include "base/files.h"

typedef struct picture_rows {
    uint32_t width;
    uint32_t height;
    uint32_t bits; /* 16 or 32: the floats that its values need */
    /* Fills in 4 floats for each pixel of one row. The rows are asked for once, from the top. */
    void (*fill)(void *user, uint32_t row, float *pixels);
    void *user;
} picture_rows;

/* Returns the file for the caller to commit or abandon, or NULL. */
output_file *exr_write(const fln_context *context, const char *path, const picture_rows *picture,
                       fln_error *error);
