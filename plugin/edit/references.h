/* After an edit, updates the names by which one part of a recipe refers to another. */
#pragma once

#include "edit/transaction.h"
#include "model/rig.h"

/* Each list of colliders keeps selecting the same colliders. */
bool references_mend_colliders(transaction *edit);

/* Each link keeps its chains; one left with fewer than two is removed. `rig` may be NULL; then
 * roots are compared as text. */
bool references_mend_links(transaction *edit, const fln_rig *rig);
