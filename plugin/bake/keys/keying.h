/* Turns recorded motion into keys that stay clear of the colliders, also when interpolated. */
#pragma once

#include "bake/keys/keys.h"
#include "bake/motion/motion.h"

/* Appends a key for each frame and, if the recipe allows, those that contacts need between them.
 * A key on a step of the solver is that step, unchanged. */
bool keys_from_motion(key_table *keys, const motion *recorded, const frame_grid *grid,
                      fln_error *error);
