/* The solvers of one rig and one recipe.
 *
 * Once they are many, they share plans that have a lane for each character: one plan for each
 * thread at most. Those are made as solvers join, since stepping may not allocate. */
#pragma once

#include "jiggle/machine.h"

typedef struct solver_batch solver_batch;

/* `own` is the new member's plan. NULL if memory ran out. */
solver_batch *solver_batch_join(const solver_plan *own, fln_error *error);
/* Takes NULL. */
void solver_batch_leave(solver_batch *batch);

/* How many characters a shared plan holds; 0 while there is none. */
uint32_t solver_batch_capacity(const solver_batch *batch);

/* A shared plan that no other thread is using, or NULL. */
solver_plan *solver_batch_acquire(solver_batch *batch);
/* Takes NULL. */
void solver_batch_release(solver_plan *acquired);
