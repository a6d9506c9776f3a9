/* Which props a chain meets: all that its `ignore_colliders` does not name. */
#pragma once

#include "geometry/outfit.h"
#include "jiggle/chains/chains.h"

prop_mask chain_props(const bound_chain *chain, const scenery *around);

/* For each part of the outfit, those that any of its chains meets. NULL if memory runs out. */
prop_mask *garment_props(const outfit *worn, const chain_set *chains, const scenery *around,
                         arena *memory);

/* Whether `text`, as an item of a chain's lists of colliders, stands for a prop or a partner. */
bool names_prop(const fln_recipe *recipe, const char *text);
