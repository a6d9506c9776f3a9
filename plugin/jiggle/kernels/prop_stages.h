/* The stages in which chains meet props. They do nothing unless the run `has_props`. */
#pragma once

#include "jiggle/kernels/layout.h"

struct solver_pass;

/* Notes where the points were, and holds back the `goal` of those that rest on a prop. */
void KERNEL(jiggle_apply_prop_friction)(layout *lanes);

/* The broad phase. Props stand as at the end of the step, so they are met in its last substep,
 * which the lanes of `is_last` are in. */
void KERNEL(jiggle_find_prop_clearances)(layout *lanes, vmask is_last);

/* Adds to the bones' lists of contacts. */
void KERNEL(jiggle_hand_prop_contacts)(layout *lanes, const struct solver_pass *pass);

/* For the `vrm` model: turns each bone of the row until it is clear. */
void KERNEL(jiggle_push_tails_off_props)(const layout *lanes, row *bones);
