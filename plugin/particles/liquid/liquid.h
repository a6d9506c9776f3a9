/* Makes spheres behave as a liquid: position-based fluids (Macklin and Müller 2013) with one
 * iteration in each of several small steps (Macklin et al. 2019), a pull between pairs for
 * cohesion, and XSPH viscosity. The solver only changes velocities; the ordinary step then moves
 * the particles and collides them. */
#pragma once

#include "particles/kernels/kernels.h"

enum {
    MOST_NEIGHBORS = 48, /* twice as many as at rest */
    NEIGHBOR_ROOM = MOST_NEIGHBORS + MAX_LANES,
    LIQUID_TASK_PARTICLES = 512
};

/* The reach of a particle, in sizes. Cells are as wide. */
#define LIQUID_REACH 1.8F

/* Cells are hashed linearly, so that three in a row along X have neighbouring keys. */
typedef struct cell_hash {
    uint32_t mask;
    uint32_t y_stride;
    uint32_t z_stride;
} cell_hash;

/* The living particles of one step, sorted by cell. Lengths are in reaches and times in steps. */
typedef struct liquid_solver {
    cell_hash cells;
    uint32_t *cell_starts; /* and one more, for the last cell's end */
    uint32_t *keys; /* by slot, from the block of the oldest particle; past the mask if dead */
    uint32_t count;
    uint32_t *offsets;  /* of each one's state in the pool */
    float *axes[3];     /* where each will be at the step's end, */
    float (*places)[4]; /* and the same as records, with STATE_WALLS. One more lies far from all. */
    float (*motions)[4]; /* the velocity, and the pressure */
    uint32_t *neighbors; /* NEIGHBOR_ROOM for each, filled up with the far one */
    uint8_t *neighbor_counts;
} liquid_solver;

/* Smaller particles take shorter steps, or the liquid would be too soft to hold its own weight. */
int32_t liquid_step_ticks(float size);

/* For any run of `capacity` particles. A failure sets `memory->failed`. */
liquid_solver liquid_create(arena *memory, uint32_t capacity);

/* Adds one step's pressure, cohesion and viscosity to the velocities of the living in `range`. */
void liquid_push(liquid_solver *solver, fln_context *context, const pool *particles,
                 particle_range range, const step_input *step);
