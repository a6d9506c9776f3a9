/* The SIMD passes of the liquid solver, in order. */
#pragma once

#include "particles/liquid/liquid.h"

typedef struct liquid_pass {
    liquid_solver *solver;
    const step_input *step;
    float *state;    /* the pool's */
    uint32_t first;  /* the number of the particle that the first key belongs to */
    float per_metre; /* reaches in a metre */
    float per_speed; /* reaches a step in 1 m/s */
    float tension;   /* the strongest pull between two particles */
    float viscosity;
} liquid_pass;

/* Where a particle will be at the step's end, but for the forces. */
LANE_INLINE vvec3 liquid_place(const liquid_pass *pass, const float *state)
{
    return v3_add_scaled(v3_scale(v3_load(state + STATE_POSITION, ROW), vsplat(pass->per_metre)),
                         v3_load(state + STATE_VELOCITY, ROW), vsplat(pass->per_speed));
}

KERNEL_DECLARE(void, liquid_find_cells, (const liquid_pass *pass, const batch *part));
/* These take a run of the sorted particles that starts at a multiple of MAX_LANES. */
KERNEL_DECLARE(void, liquid_find_pressures, (const liquid_pass *pass, particle_range run));
KERNEL_DECLARE(void, liquid_change_velocities, (const liquid_pass *pass, particle_range run));
