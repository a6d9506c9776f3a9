/* The particle engine: all the effects of one recipe.
 *
 * State moves in fixed steps of 1/60 s. A time between two steps is read by a part step that is
 * never stored, so the rate of output cannot change the motion, and no future pose is needed. */
#pragma once

#include "model/effect.h"

#include <flounce/collider.h>

/* The character and its surroundings at one moment. */
typedef struct scene_moment {
    uint32_t take; /* changes when the character jumps, so that the jump is not seen as speed */
    fln_transform component;
    matrix *matrices;     /* component space, one a bone */
    const fln_clip *clip; /* keys the morph weights; may be NULL */
    double clip_time;
    bool has_morph_weights; /* or else these do: each mesh's targets in turn */
    float *morph_weights;
    float wind[3]; /* added to the recipe's */
    uint32_t collider_count;
    fln_collider *colliders; /* world space */
} scene_moment;

/* Fills in everything, for a time no later than the one being advanced to. The moment comes with
 * room for its arrays. */
typedef void (*scene_sampler)(void *user, double time, scene_moment *moment);

typedef struct particle_scene {
    const fln_rig *rig;
    const fln_asset *asset; /* may be NULL; a dissolve needs it */
    image_decoder decode;
    scene_sampler sample;
    void *user;
} particle_scene;

typedef struct particle_system particle_system;

/* The morph targets of all meshes; 0 for a NULL asset. */
size_t particles_morph_count(const fln_asset *asset);

/* Refuses more effects or particles than the limits, and otherwise counts the particles. */
bool particles_check_recipe(const fln_recipe *recipe, uint32_t *count, fln_error *error);

/* Lives in `memory`. The scene's objects and the recipe must outlive it. */
particle_system *particles_create(fln_context *context, arena *memory, const particle_scene *scene,
                                  const fln_recipe *recipe, const fln_progress *progress,
                                  fln_error *error);

uint32_t particles_effect_count(const particle_system *system);
const effect_summary *particles_effect(const particle_system *system, uint32_t effect);
/* When the last particle dies; one that lives for ever is given a few seconds. */
double particles_end_time(const particle_system *system);
/* How many are born by `time`, and at most how many are alive then. Nothing is played. */
uint32_t particles_born_by(const particle_system *system, uint32_t effect, double time);
uint32_t particles_most_alive(const particle_system *system, uint32_t effect, double time);

/* Goes back to before time 0, when nothing is born. */
void particles_reset(particle_system *system);

/* These allocate nothing, and take times from 0 to LIMIT_DURATION_SECONDS. An effect that is past
 * `time` plays again from its start. */
void particles_advance(particle_system *system, double time);
void particles_advance_effect(particle_system *system, uint32_t effect, double time);

uint32_t particles_count_living(particle_system *system, uint32_t effect);
/* Fills the wanted arrays with the living. Room for the effect's capacity is always enough. */
void particles_read(particle_system *system, uint32_t effect, particle_arrays *arrays);
/* Fills them with all that are born by `time`, each as it was born, and resets the effect. */
void particles_read_births(particle_system *system, uint32_t effect, double time,
                           particle_arrays *arrays);

/* The scene at any time that the sampler knows. It lasts until the system is next used. */
const scene_moment *particles_scene_at(particle_system *system, double time);
