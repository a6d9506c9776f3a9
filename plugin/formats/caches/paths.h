/* The whole flight of each of an effect's particles, as the keys of a joint. */
#pragma once

#include "formats/caches/cache.h"

/* A particle has a key at each frame of its life, and one of size 0 at a birth or a death. */
typedef struct particle_path {
    uint32_t first_frame;
    uint32_t key_count; /* 0: never seen */
    size_t first_key;
    float color[4]; /* in the middle of its life */
} particle_path;

typedef struct particle_paths {
    uint32_t count; /* the effect's */
    particle_path *items;
    size_t key_count;
    float *positions;
    float *rotations; /* each in the hemisphere of the one before */
    float *sizes;
} particle_paths;

bool paths_record(particle_paths *paths, arena *memory, const cache_job *job, uint32_t effect,
                  fln_error *error);
