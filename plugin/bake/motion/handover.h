/* A clip that starts from another takes over its solver's state. That alone does not give the same
 * pose: the chain bones may be keyed differently, and the earlier clip's last key may lie between
 * two steps or in a loop's fade. What is left over is faded out, as in inertialization. */
#pragma once

#include "bake/motion/motion.h"

/* Makes `later` begin on the last pose of `earlier`. False if memory ran out. */
bool handover_blend(motion *later, const motion *earlier);
