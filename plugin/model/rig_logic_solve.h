/* Solves one constraint of a rig's logic on a bone-local pose. Nothing here allocates. */
#pragma once

#include "model/rig.h"

void constraint_solve(const fln_rig *rig, const rig_constraint *constraint, fln_transform *pose);

/* Takes back what constraint_solve added to `pose`, so that it can be solved again for another
 * source. Only inherited turns and moves add anything; the rest need no undoing. */
void constraint_undo(const fln_rig *rig, const rig_constraint *constraint, fln_transform *pose);
