/* Particles run the effects of one recipe: live from a host's poses, or through a clip. The
 * object belongs to one thread at a time. It moves in fixed steps of 1/60 s, so the times at
 * which it is read never change the motion. */
#ifndef FLOUNCE_PARTICLES_H
#define FLOUNCE_PARTICLES_H

#include "solver.h"

#define FLN_PARTICLES_ID "flounce.particles/1"

typedef struct fln_particles fln_particles;

typedef struct fln_particles_desc {
    uint32_t size;
    uint32_t flags; /* none yet */
    const fln_recipe *recipe;
    const fln_asset *asset; /* a dissolve needs it; otherwise it may be NULL */
    const fln_rig *rig;     /* for a recipe that names bones; NULL: the asset's or the clip's */
    /* What `seek` and `write` play; NULL: the rest pose. The recipe's chains are baked onto it
     * and its overrides applied. Past its end, a clip that loops repeats and another holds. */
    const fln_clip *clip;
} fln_particles_desc;

typedef struct fln_effect_desc {
    uint32_t size;
    uint32_t first_id; /* ids run on from one effect to the next, in order of birth */
    uint32_t count;    /* of all that can be born */
    uint32_t capacity; /* never more than this many are alive at once */
    const char *name;
    const char *type; /* "confetti", "spheres" or "dissolve" */
    float aspect;     /* a piece's width over its length; 0 for what is drawn as spheres */
    float progress;   /* of a dissolve, now: the surface is gone where its field is below this */
} fln_effect_desc;

/* A host's buffer for one attribute, in world space.
 *
 *   "position"  3 float
 *   "velocity"  3 float   curl and turbulence included
 *   "rotation"  4 float   a piece lies in its own XZ plane, with its length along Z
 *   "normal"    3 float   its own Y
 *   "color"     4 float   linear RGBA
 *   "size"      1 float   a sphere's diameter or a piece's length
 *   "emission"  1 float   the light that it gives off, as a multiple of its colour
 *   "age"       1 float
 *   "birth"     1 float   when it was born
 *   "life"      1 float   0: for ever
 *   "edge"      1 float   a dissolve's edge rate at birth
 *   "id"        1 uint32 */
typedef struct fln_particle_array {
    uint32_t size;
    uint32_t flags; /* none yet */
    const char *name;
    void *values;
    uint64_t byte_count;
} fln_particle_array;

/* A picture for the host to store: 4 floats a pixel, top row first. */
typedef struct fln_data_image {
    uint32_t size;
    uint32_t width;
    uint32_t height;
    uint32_t bits; /* 16 or 32: the floats that its values need */
    const char *path;
    const float *pixels;
} fln_data_image;

enum {
    FLN_CACHE_PARTICLES = 0, /* .ply, .usda, .glb, .gltf, .exr, .pcache or .hjson */
    FLN_CACHE_MAPS = 1,      /* a dissolve's position, normal and edge maps: ####.exr */
    FLN_CACHE_FIELD = 2      /* a dissolve's field: a picture by UV, or vertex alpha in a .glb */
};

enum { FLN_CACHE_ALONE = 1 }; /* glTF leaves the character out */

typedef struct fln_cache_desc {
    uint32_t size;
    uint32_t content; /* FLN_CACHE_PARTICLES, _MAPS or _FIELD */
    uint32_t flags;   /* FLN_CACHE_ALONE */
    uint32_t side;    /* of maps and field pictures, in pixels; 0: 64 and 1024 */
    double seconds;   /* the time of the last frame; 0: the clip's end, or else the effects' */
    double fps;       /* 0: the clip's, or else 30 */
    /* Gets each picture whole, on the calling thread, and fills `error` if it returns anything but
     * FLN_OK. A PNG needs it. NULL: the plugin writes EXR files itself, in less memory. */
    fln_status (*store_image)(void *user, const fln_data_image *image, fln_error *error);
    void *user;
    /* The names of the effects to write, and then a NULL; * and ? match as in file names. NULL or
     * no names: all. The others still play, so ids and motion stay the same. */
    const char *const *effects;
} fln_cache_desc;

typedef struct fln_particles_api {
    /* Nothing is born until the first `step` or `seek`. */
    fln_status (*create)(const fln_particles_desc *desc, const fln_progress *progress,
                         fln_particles **particles, fln_error *error);
    void (*release)(fln_particles *particles);

    /* Effects are numbered as in the recipe. The text lives as long as `particles`. */
    uint32_t (*effect_count)(const fln_particles *particles);
    fln_status (*describe)(const fln_particles *particles, uint32_t effect, fln_effect_desc *desc,
                           fln_error *error);

    /* Advances by `frame->elapsed` seconds, to the moment of `pose`; `frame->weight` is not used.
     * Pass the solver's result for motion after jiggle, or NULL for the rest pose.
     * `morph_weights` holds each mesh's targets in turn, and may be NULL. Allocates nothing. */
    fln_status (*step)(fln_particles *particles, const fln_frame *frame, const fln_transform *pose,
                       const float *morph_weights, fln_error *error);

    /* Plays the clip up to `time`; going back plays again from the start. If it is cancelled,
     * the particles are left at an earlier time. Allocates nothing. */
    fln_status (*seek)(fln_particles *particles, double time, const fln_progress *progress,
                       fln_error *error);

    /* Removes every particle and starts the clock again. */
    void (*reset)(fln_particles *particles);

    /* Makes the next step take its pose as a jump: emitters leave no trail, and colliders sweep
     * nothing along. */
    void (*teleport)(fln_particles *particles);

    /* Names the attributes, from index 0; NULL past the last. `width` may be NULL. */
    const char *(*attribute)(uint32_t index, uint32_t *width);

    /* Fills the arrays with the effect's living particles in the order of their ids, and sets
     * `count`. With no arrays it only counts. Allocates nothing. */
    fln_status (*read)(fln_particles *particles, uint32_t effect, const fln_particle_array *arrays,
                       uint32_t array_count, uint32_t *count, fln_error *error);

    /* Writes a dissolve's field at each vertex of one of the asset's meshes. A mesh that does not
     * dissolve gets 1. */
    fln_status (*field)(const fln_particles *particles, uint32_t effect, uint32_t mesh,
                        float *values, fln_error *error);

    /* Plays the effects and writes them frame by frame; docs/caches.md describes each format.
     * The extension of `path` picks it, and #### in `path` is the frame number. What is too large
     * for the format is refused before any frame is played. `cache` may be NULL. */
    fln_status (*write)(const fln_particles_desc *desc, const fln_cache_desc *cache,
                        const char *path, const fln_progress *progress, fln_error *error);
} fln_particles_api;

#endif
