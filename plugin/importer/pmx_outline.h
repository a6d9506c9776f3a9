/* Walks a PMX file from end to end. assimp reads past the end of one that is cut off, binds weights
 * by name, puts top-level bones at the origin and leaves out morphs. */
#pragma once

#include "importer/job.h"

typedef struct pmx_bone {
    const char *name;
    float position[3]; /* in the file's left-handed space */
} pmx_bone;

/* Each of its `count` entries is a vertex index and three floats. */
typedef struct pmx_morph {
    const char *name;
    const char *entries;
    size_t count;
} pmx_morph;

typedef struct pmx_outline {
    size_t vertex_count;
    size_t vertex_index_size;
    const char *corners; /* a vertex index each */
    size_t corner_count;
    size_t material_count;
    size_t *first_corners; /* for each material */
    size_t bone_count;
    pmx_bone *bones;
    size_t morph_count;
    pmx_morph *morphs; /* those that move vertices */
} pmx_outline;

/* Also appends to `numbered` the same file with each bone named by its index. */
bool pmx_outline_read(import_job *job, pmx_outline *outline, buffer *numbered, fln_error *error);

/* Little-endian and unsigned. */
size_t pmx_integer(const char *bytes, size_t size);
