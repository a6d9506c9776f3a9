/* One damped Gauss-Newton step for one garment, in all knots of a window. */
#pragma once

#include "bake/cleanup/window.h"

/* One thread's room for that. */
typedef struct stepper stepper;

/* For windows of up to `knots`. NULL if memory runs out. */
stepper *stepper_create(const joint_set *set, uint32_t knots, arena *memory);

/* A garment's state, as means over its free knots. */
typedef struct garment_score {
    float energy;
    float crossing; /* centimetres */
    float crossed;  /* the share of the looks in which it is not clear */
    float depth;    /* the root mean square of the deepest sample's */
} garment_score;

/* The window's looks have been measured. `damping` is in units of the mass matrix.
 * `momentum` is the share of the last step that is taken again. Returns the score from before the
 * step. */
garment_score step_garment(stepper *work, const window *solved, uint32_t part, float damping,
                           float momentum);
