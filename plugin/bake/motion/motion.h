/* The solver's steps through one clip, and the motion between them. It does not depend on the
 * frame rate of the keys. */
#pragma once

#include "bake/motion/clip_run.h"
#include "bake/motion/loop_pass.h"

typedef struct motion {
    const clip_run *played;
    uint32_t step_count;
    /* Steps a second: 60, or in a loop the nearest rate that fits a whole number of steps. */
    double rate;
    /* A row for the start and for each step: the solver's input, and its output. */
    fln_transform *animated;
    fln_transform *simulated;
    const bridge **bridges;   /* the one that a step touches, or NULL */
    uint32_t first_unblended; /* before this step, a clip is a blend with the one it starts from */
    loop_fade fade;           /* where a loop is a blend of two passes */
    uint32_t passes;
} motion;

/* Simulates the clip, and a loop until two passes agree. The result lives in the run's memory. */
bool motion_record(motion *recorded, clip_run *played, const clip_library *library,
                   fln_error *error);

/* Writes the simulated row at `time`; `pose` is the animated pose then. Returns whether the row is
 * one of the solver's steps, and not interpolated. */
bool motion_sample(const motion *recorded, double time, const fln_transform *pose,
                   fln_transform *row);

/* A time this near to a step (in steps) counts as on it, since files hold times as floats. */
double motion_slack(const motion *recorded, double time);
