/* Solves one window, in rounds of measuring the meshes and stepping each garment. */
#pragma once

#include "bake/cleanup/window.h"

typedef struct round_runner round_runner;

/* For windows of up to `capacity` knots in `solved`. NULL if memory runs out. */
round_runner *round_runner_create(const clip_run *played, window *solved, uint32_t capacity,
                                  arena *memory);
/* Frees what its threads took. */
void round_runner_finish(round_runner *work);

/* Of the tracker's stage. */
typedef struct progress_span {
    double begin;
    double length;
} progress_span;

/* The window's free corrections are zero. `effort` multiplies the number of rounds. */
bool rounds_run(round_runner *work, float effort, progress_span span, fln_error *error);
