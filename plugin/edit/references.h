/* After an edit, updates the names by which one part of a recipe refers to another. */
#pragma once

#include "edit/transaction.h"
#include "model/rig.h"

/* Each list of colliders keeps selecting the same colliders. */
bool references_mend_colliders(transaction *edit);

/* An effect stays born from the same effect, or from its own emitter if that is removed. */
bool references_mend_effects(transaction *edit);

/* Each link keeps its chains; one left with fewer than two is removed. `rig` may be NULL; then
 * roots are compared as text. */
bool references_mend_links(transaction *edit, const fln_rig *rig);

/* Takes over `edited`, which was made from `source`, and returns it without the links between two
 * bones of which one no longer swings. `edited` and `rig` may be NULL; then it is returned as it
 * is. */
fln_recipe *references_mend_bone_links(const fln_recipe *source, fln_recipe *edited,
                                       const fln_rig *rig, fln_error *error);
