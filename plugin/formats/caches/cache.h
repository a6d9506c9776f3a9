/* What a particle cache is written from, and the formats. */
#pragma once

#include "formats/gltf/write.h"
#include "formats/images/exr_write.h"
#include "model/effect.h"
#include "model/piece.h"

#include <flounce/particles.h>

/* Callbacks into the particle engine, which this room cannot include. An effect can be played again
 * by itself, so a format makes several passes over it instead of holding its frames. */
typedef struct cache_source {
    void *user;
    void (*play)(void *user, uint32_t effect, double time);
    uint32_t (*count_living)(void *user, uint32_t effect);
    uint32_t (*count_born)(void *user, uint32_t effect, double time);
    void (*read)(void *user, uint32_t effect, particle_arrays *arrays);
    void (*read_births)(void *user, uint32_t effect, double time, particle_arrays *arrays);
} cache_source;

typedef struct cache_job {
    fln_context *context;
    const char *path;
    const fln_cache_desc *options;
    const fln_progress *progress;
    double fps;
    uint32_t frame_count;
    uint32_t effect_count; /* of those that are written */
    const effect_summary *effects;
    const uint32_t *recipe_places; /* of each effect */
    const piece_shape *shapes;     /* likewise, if the format has shapes */
    uint32_t particle_count;       /* an upper bound on those born by the last frame */
    uint64_t most_samples;         /* an upper bound on living particles, summed over frames */
    cache_source source;
    const fln_asset *character; /* to add glTF particles to; may be NULL */
    baked_clip motion;          /* its clip, if `whole` is not NULL */
    bool keeps_springs;         /* as in write_options */
    const fln_recipe *recipe;   /* the files of these two must not be overwritten */
    const fln_asset *model;     /* may be NULL */
} cache_job;

typedef struct cache_format {
    const char *extension;
    uint32_t most_particles;
    const char *limit_cause;
    bool is_sequence; /* a file for each frame */
    bool has_shapes;
    bool (*write)(const cache_job *job, fln_error *error);
} cache_format;

/* The format for `path`, if it takes that many particles. */
const cache_format *cache_format_for(const char *path, uint32_t particle_count, fln_error *error);

bool cache_write_ply(const cache_job *job, fln_error *error);
bool cache_write_usd(const cache_job *job, fln_error *error);
bool cache_write_gltf(const cache_job *job, fln_error *error);
bool cache_write_textures(const cache_job *job, fln_error *error);
bool cache_write_pcache(const cache_job *job, fln_error *error);
bool cache_write_hjson(const cache_job *job, fln_error *error);

/* Fails if `path` is one of the job's inputs, or the host refuses to replace it. A format with
 * several files checks them all before it writes the first. NULL counts as out of memory. */
bool cache_claim(const cache_job *job, const char *path, fln_error *error);

/* Refuses a job with more than `limit` samples, where one is a particle in a frame. */
bool cache_check_samples(const cache_job *job, uint64_t samples, uint64_t limit, const char *what,
                         fln_error *error);

/* The particles of the effects before this one, whether or not they are born by the last frame. */
uint32_t cache_count_before(const cache_job *job, uint32_t effect);
double cache_time(const cache_job *job, uint32_t frame);
/* Reports that `frame` has been reached, in one of `passes` over all frames. */
bool cache_report(const cache_job *job, uint32_t pass, uint32_t passes, uint32_t frame,
                  fln_error *error);

/* Allocates arrays that hold the living particles of the largest effect. */
bool cache_allocate(const cache_job *job, arena *memory, uint32_t wanted, particle_arrays *arrays,
                    fln_error *error);
/* Advances every effect to the frame, and returns the number of living particles. */
uint32_t cache_play_all(const cache_job *job, uint32_t frame);
void cache_read_frame(const cache_job *job, uint32_t effect, uint32_t frame,
                      particle_arrays *arrays);

/* Hands a picture to the host's `store_image`, or with none writes an EXR. A NULL `path` counts as
 * out of memory. */
bool cache_store_image(const cache_job *job, const char *path, uint32_t width, uint32_t height,
                       uint32_t bits, const float *pixels, fln_error *error);
/* Likewise, but an EXR is left in `pending`, for the caller to commit or abandon. */
bool cache_store_rows(const cache_job *job, const char *path, const picture_rows *rows,
                      output_file **pending, fln_error *error);
