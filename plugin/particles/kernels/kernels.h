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
    bool is_child; /* born from another effect's particles */
    bool is_liquid;
    bool returns;         /* to the surface of a reversed dissolve */
    bool lives_vary;      /* if false, particles die in the order of their birth */
    uint32_t touch_rows;  /* where they start in a block of state; 0 if there are none */
    float piece_sides[2]; /* the width and thickness of confetti, over its length */
    float box[3];
    float nozzle_radius; /* of the ball or disc that a liquid with no box is born in */
    bool nozzle_is_ball;
    uint32_t first_id;
    uint32_t body_seed;
    uint32_t look_seed;
    uint32_t launch_seed;
} effect_rules;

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
    uint32_t gone_cells; /* see surface/cover.h */
} obstacle;

/* An attractor or a vortex at one moment, in the effect's space. */
typedef struct influence {
    float center[3];
    float axis[3];
    float fade;     /* 1 over the square of its radius, or 0 */
    float strength; /* an attractor's acceleration, or a vortex's speed */
    float core;
    float pull;
    float lift;
} influence;

/* A step, or the part of one that leads up to a time being read. Vectors are in the effect's
 * space. A particle born during the step moves only from its birth. */
typedef struct step_input {
    const effect_rules *rules;
    int32_t length; /* ticks */
    int32_t end;
    bool is_whole;
    uint32_t born_before; /* how many were born by its start */
    float size_scale;
    float gravity[3];
    float force[3];
    float wind[3];
    bool has_force;
    bool has_flow; /* noise or a vortex */
    uint32_t attractor_count;
    const influence *attractors;
    uint32_t vortex_count;
    const influence *vortices;
    placement character; /* from component space */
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
    const particle_arrays *arrays;
} read_input;

/* Initialises the particles of the batch's range. Their birth data is set already, and for a
 * dissolve or a child also the position, velocity and normal of what bears them. */
KERNEL_DECLARE(void, launch_particles, (const launch_input *input, const batch *part));

/* The passes of a step, in order. The first may work in place; the others need `before` too. */
KERNEL_DECLARE(void, fly_confetti, (const step_input *input, const batch *part));
KERNEL_DECLARE(void, fly_spheres, (const step_input *input, const batch *part));
KERNEL_DECLARE(void, drift_with_flow, (const step_input *input, const batch *part));
KERNEL_DECLARE(void, collide_with_obstacles, (const step_input *input, const batch *part));

/* For a reversed dissolve. The first takes newly launched particles to where their lives would end.
 * The second stands for flight and drift; `homes` has their points, a row of BATCH_PARTICLES for
 * each axis. */
KERNEL_DECLARE(void, scatter_from_home, (const step_input *input, const batch *part));
KERNEL_DECLARE(void, fly_home, (const step_input *input, const batch *part, const float *homes));

/* Adds the flow's velocity to that of each particle that it carries, for output. */
KERNEL_DECLARE(void, add_flow_velocity, (const step_input *input, const batch *part));

/* Lists the slots of the batch's living particles, and returns how many there are. */
KERNEL_DECLARE(uint32_t, list_living, (const read_input *input, const batch *part, uint8_t *slots));
/* Writes the living particles to the arrays from index `first` on, and returns how many. */
KERNEL_DECLARE(uint32_t, read_particles,
               (const read_input *input, const batch *part, uint32_t first));
