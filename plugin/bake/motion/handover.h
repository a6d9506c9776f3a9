/* Inertialization between clips. A clip that starts from another takes over its solver's state, but
 * its first pose can still differ: the chain bones may be keyed differently, and the earlier clip's
 * last key may lie between two steps or in a loop's cross-fade. That offset is faded out. */
#pragma once

#include "bake/motion/motion.h"

/* Makes `later` begin on the last pose of `earlier`. False if memory ran out. */
bool handover_blend(motion *later, const motion *earlier);
