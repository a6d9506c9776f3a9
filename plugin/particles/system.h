/* The particle engine: all the effects of one recipe.
 *
 * State moves in fixed steps of 1/60 s. A time between two steps is read by a part step that is
 * never stored, so the rate of output cannot change the motion, and no future pose is needed. */
#pragma once

#include "model/effect.h"

#include <flounce/collider.h>

/* The character and its surroundings at one moment. */
typedef struct scene_moment {
    fln_transform component;
    matrix *matrices;           /* component space, one a bone */
    const fln_clip *clip;       /* keys the morph weights; may be NULL */
    const float *morph_weights; /* or else these: each mesh's targets in turn; may be NULL */
    float wind[3];              /* added to the recipe's */
    uint32_t collider_count;
    fln_collider *colliders; /* world space; room for LIMIT_PARTICLE_HOST_COLLIDERS */
} scene_moment;

/* Fills in everything, for a time no later than the one being advanced to. */
typedef void (*scene_sampler)(void *user, double time, scene_moment *moment);

typedef struct particle_scene {
    const fln_rig *rig;     /* may be NULL */
    const fln_asset *asset; /* may be NULL; a dissolve needs it */
    image_decoder decode;
    scene_sampler sample;
    void *user;
} particle_scene;

typedef struct particle_system particle_system;

/* Lives in `memory`. The scene's objects and the recipe must outlive it. */
particle_system *particles_create(fln_context *context, arena *memory, const particle_scene *scene,
                                  const fln_recipe *recipe, fln_error *error);

uint32_t particles_effect_count(const particle_system *system);
const effect_summary *particles_effect(const particle_system *system, uint32_t effect);

/* Goes back to before time 0, when nothing is born. */
void particles_reset(particle_system *system);
/* `time` never decreases. Allocates nothing. */
void particles_advance(particle_system *system, double time);

/* Fills the wanted arrays, which have room for the effect's capacity, with the living. */
void particles_read(particle_system *system, uint32_t effect, particle_arrays *arrays);
