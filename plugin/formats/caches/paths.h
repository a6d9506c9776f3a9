/* The whole flight of each particle, as the keys of a joint, laid out as glTF stores them. */
#pragma once

#include "formats/caches/cache.h"

/* A track is known by its FLN_CHANNEL_. */
enum { PATH_TRACKS = FLN_CHANNEL_SCALE + 1 };

/* A rotation is 4 normalised int16_t, and all else is floats. */
typedef struct path_track {
    uint32_t key_count;
    uint32_t times; /* these two are offsets in the keys' bytes */
    uint32_t values;
    uint32_t last_frame; /* that has a key */
    bool is_dense;       /* it has a key on every frame */
} path_track;

/* Its scale is 0 at the frames before its birth and after its death. Only confetti turns. */
typedef struct particle_path {
    path_track tracks[PATH_TRACKS]; /* with no keys if it is never seen */
    uint32_t first_frame;
    uint32_t last_frame;
    float color[3]; /* these two are from the middle of its life */
    float position[3];
} particle_path;

typedef struct effect_paths {
    particle_path *items; /* one for each particle that can be born */
    float largest_size;   /* which a scale of 1 stands for */
    float bounds[2][3];
} effect_paths;

typedef struct cache_paths {
    effect_paths *effects;
    char *keys;
    size_t shared_size; /* the keys start with the time of each frame, for the dense tracks */
    size_t size;
} cache_paths;

static inline uint32_t path_value_size(uint32_t channel)
{
    return channel == FLN_CHANNEL_ROTATION ? sizeof(int16_t[4]) : sizeof(float[3]);
}

/* At every frame a path is within 1 mm and 1 degree of its particle. Frame 0 is keyed at `start`.
 */
bool paths_record(cache_paths *paths, arena *memory, const cache_job *job, double start,
                  fln_error *error);
