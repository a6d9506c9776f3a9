/* Where each particle's frames lie in animation textures. A particle has a run of texels, one for
 * each frame from its birth until it dies or stops changing. */
#pragma once

#include "formats/caches/cache.h"

/* The table of runs is at most this wide and high, so that a half float holds a texel's centre. */
enum { RUN_TABLE_SIDE = 1024 };

typedef struct texel_run {
    uint32_t first_texel;
    uint32_t length; /* 0 if the particle is never seen */
    uint32_t first_frame;
    uint32_t last_frame;
} texel_run;

typedef struct texture_runs {
    uint32_t count;
    texel_run *items; /* each effect's particles in turn */
    uint32_t texel_count;
    float *largest_sizes; /* for each effect */
    float bounds[2][3];
} texture_runs;

/* Plays every effect once, as the first of `passes`. */
bool texture_runs_find(texture_runs *runs, arena *memory, const cache_job *job, uint32_t passes,
                       fln_error *error);

/* The mesh whose vertices find their particle's run by their first UVs. */
bool texture_mesh_write(const cache_job *job, const texture_runs *runs, const char *path,
                        fln_error *error);
