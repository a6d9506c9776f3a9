/* What flounce-import hands back: a scene or an error, as one flat run of bytes. */
#pragma once

#include "base/buffer.h"
#include "model/imported_scene.h"

/* The helper's first argument. It changes with the layout, so that a stale helper refuses. */
#define BLOB_VERSION "blob-4"

/* The capacity to reserve, so that most blobs are never reallocated. */
static inline size_t blob_likely_size(const source_file *source)
{
    return source->size < (64U << 20) ? 2 * source->size : 128U << 20;
}

void blob_write_scene(buffer *bytes, const imported_scene *scene);
void blob_write_error(buffer *bytes, const fln_error *error);

/* Gives the error that the blob holds, or FLN_ERROR_IMPORTER if it is damaged. Every array of
 * the scene is as long as its counts say, and points into `memory` or into `bytes`, which must be
 * aligned to 8. The values themselves are for the model's constructors to check. */
bool blob_read(arena *memory, const char *bytes, size_t size, imported_scene *scene,
               fln_error *error);
