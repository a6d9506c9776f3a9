/* The `particles` room simulates all the effects of one recipe, in fixed steps of 1/60 s. A time
 * between two steps is read by a partial step that is never stored, so the rate of output cannot
 * change the motion, and no future pose is needed. */
#pragma once

#include "particles/state/moment.h"

typedef struct particle_system particle_system;

/* Refuses more effects or particles than the limits, and a wrong `born_from`.
 */
bool particles_check_recipe(const fln_recipe *recipe, fln_error *error);

/* Lives in `memory`. The scene's objects and the recipe must outlive it. */
particle_system *particles_create(fln_context *context, arena *memory, const particle_scene *scene,
                                  const fln_recipe *recipe, const fln_progress *progress,
                                  fln_error *error);

uint32_t particles_effect_count(const particle_system *system);
const effect_summary *particles_effect(const particle_system *system, uint32_t effect);
/* When the last particle dies; one that lives for ever is given a few seconds. */
double particles_end_time(const particle_system *system);
/* At most how many are born by `time`, and how many are alive then. Nothing is played. */
uint32_t particles_most_born(const particle_system *system, uint32_t effect, double time);
uint32_t particles_most_alive(const particle_system *system, uint32_t effect, double time);

/* Goes back to before time 0, when nothing is born. */
void particles_reset(particle_system *system);

/* These allocate nothing, and take times from 0 to LIMIT_DURATION_SECONDS. An effect that is past
 * `time` plays again from its start, and takes along the one that it is born from. */
void particles_advance(particle_system *system, double time);
void particles_advance_effect(particle_system *system, uint32_t effect, double time);

/* Exact, so it plays the effect that this one is born from. */
uint32_t particles_count_born(particle_system *system, uint32_t effect, double time);
uint32_t particles_count_living(particle_system *system, uint32_t effect);
/* Fills the wanted arrays with the living particles. The effect's capacity is always enough. */
void particles_read(particle_system *system, uint32_t effect, particle_arrays *arrays);
/* Fills them with all that are born by `time`, each as it was born, and resets the effect. */
void particles_read_births(particle_system *system, uint32_t effect, double time,
                           particle_arrays *arrays);

/* The scene at any time that the sampler knows. It lasts until the system is next used. */
const scene_moment *particles_scene_at(particle_system *system, double time);
