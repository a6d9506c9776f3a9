/* The solvers of one rig and one recipe.
 *
 * Once they are many, they share plans that have a lane for each character: one plan for each
 * thread at most. Those are made as solvers join, since stepping may not allocate. */
#pragma once

#include "jiggle/machine.h"

typedef struct company company;

/* `own` is the new member's plan. NULL if memory ran out. */
company *company_join(const solver_plan *own, fln_error *error);
/* Takes NULL. */
void company_leave(company *members);

/* How many characters a shared plan seats; 0 while there is none. */
uint32_t company_seats(const company *members);

/* A shared plan that no other thread is using, or NULL. */
solver_plan *company_borrow(company *members);
/* Takes NULL. */
void company_give_back(solver_plan *borrowed);
