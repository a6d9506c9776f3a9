/* Which of a recipe's bones carry garments. */
#pragma once

#include "jiggle/chains/chains.h"

/* A flag a bone, for outfit_create: the bones of the chains, those whose logic reads them and a
 * strand's first bone above its chain, but not those of soft flesh, which is body. NULL if memory
 * runs out. */
bool *garment_bones_flag(const fln_rig *rig, const chain_set *chains, arena *memory);
