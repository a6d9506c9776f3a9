/* Mends the names by which one part of a recipe refers to another, once a transaction has changed.
 */
#pragma once

#include "edit/transaction.h"
#include "model/rig.h"

/* Lists of colliders go on meaning the same colliders. */
bool references_mend_colliders(transaction *edit);

/* Links go on tying the same chains, and one with fewer than two is removed. `rig` may be NULL;
 * then roots are compared as text. */
bool references_mend_links(transaction *edit, const fln_rig *rig);
