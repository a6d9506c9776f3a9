/* The SIMD passes over a batch of particles, and their inputs. */
#pragma once

#include "model/noise.h"
#include "model/particle_arrays.h"
#include "particles/state/placement.h"
#include "particles/state/pool.h"
#include "recipe/effect_keys.h"

/* An effect's settings, with the defaults that follow the character's size filled in. */
typedef struct effect_rules {
    const effect_settings *settings;
    curved size;
    float speed;
    uint32_t first_id;
    uint32_t body_seed;
    uint32_t look_seed;
    uint32_t launch_seed;
} effect_rules;

/* If false, particles die in the order of their birth. */
static inline bool lives_vary(const effect_rules *rules)
{
    return rules->settings->life > 0 && rules->settings->life_variation > 0;
}

enum { MAX_OCTAVES = 8 };

/* A flow at one moment. */
typedef struct flow_pattern {
    uint32_t octaves; /* 0: off */
    float scale;
    float amount[3];
    noise_layer layers[MAX_OCTAVES];
} flow_pattern;

typedef struct flow_moment {
    flow_pattern curl;
    flow_pattern turbulence;
} flow_moment;

/* A collider as it stands at the end of a step, in the effect's space. */
typedef struct obstacle {
    uint32_t shape;
    bool inside;
    bool is_floor; /* a plane level enough for confetti to lie on */
    float center[3];
    float axes[3][3];
    float velocity[3];
    float spin[3]; /* radians a second */
    float radius;
    float end_radius;
    float half_extent[3]; /* a capsule has only Y */
    float reach;          /* the radius of a solid shape's bounding sphere */
    float friction;
} obstacle;

/* A step, or the part of one that leads up to a time being read. Vectors are in the effect's
 * space. A particle born during the step moves only from its birth. */
typedef struct step_input {
    const effect_rules *rules;
    int32_t length; /* ticks */
    int32_t end;
    uint32_t born_before; /* how many were born by its start */
    float size_scale;
    float gravity[3];
    float force[3];
    float wind[3];
    bool has_force;
    bool has_flow;
    flow_moment flow_at_start;
    flow_moment flow_midway;
    uint32_t obstacle_count;
    const obstacle *obstacles;
} step_input;

typedef struct launch_input {
    const effect_rules *rules;
    int32_t instant;   /* when the emitter stood at `emitter` */
    placement emitter; /* in the effect's space */
    float velocity[3];
} launch_input;

typedef struct read_input {
    const effect_rules *rules;
    int32_t now;
    bool as_born;       /* every age is 0 */
    placement to_world; /* from the effect's space */
    float size_scale;
    const flow_moment *flow; /* NULL if there is none */
    const particle_arrays *arrays;
} read_input;

/* Initialises the particles of the batch's range. Their birth data is set already, and for a
 * dissolve also the position, velocity and normal of the surface. */
KERNEL_DECLARE(void, launch_particles, (const launch_input *input, const batch *part));

/* The passes of a step, in order. The first may work in place; the others need `before` too. */
KERNEL_DECLARE(void, fly_confetti, (const step_input *input, const batch *part));
KERNEL_DECLARE(void, fly_spheres, (const step_input *input, const batch *part));
KERNEL_DECLARE(void, drift_with_flow, (const step_input *input, const batch *part));
KERNEL_DECLARE(void, collide_with_obstacles, (const step_input *input, const batch *part));

/* Adds the flow's velocity to that of each particle that it carries, for output. */
KERNEL_DECLARE(void, add_flow_velocity, (const flow_moment *flow, const batch *part));

/* Lists the slots of the batch's living particles, and returns how many there are. */
KERNEL_DECLARE(uint32_t, list_living, (const read_input *input, const batch *part, uint8_t *slots));
/* Writes the living particles to the arrays from index `first` on, and returns how many. */
KERNEL_DECLARE(uint32_t, read_particles,
               (const read_input *input, const batch *part, uint32_t first));
