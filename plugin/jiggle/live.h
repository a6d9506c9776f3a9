/* The solver, as a live host drives it. Arguments are checked before anything changes. */
#pragma once

#include "jiggle/solver.h"

/* `frames` is the host's array, whose stride is its first `size`. */
bool live_step(fln_solver *const *solvers, const fln_frame *frames, fln_transform *const *poses,
               uint32_t count, fln_error *error);
bool live_settle(fln_solver *solver, const fln_frame *frame, const fln_transform *pose,
                 fln_error *error);
void live_teleport(fln_solver *solver);

/* Checks frame `index` of the host's array and its pose, and keeps them as what the solver is
 * asked. `like` is a solver of the same rig and recipe, whose plan is already in the cache. */
bool live_ask(fln_solver *solver, const fln_solver *like, const fln_frame *frames, uint32_t index,
              const fln_transform *pose, fln_error *error);
bool live_set_time(fln_solver *solver, double time, fln_error *error);
