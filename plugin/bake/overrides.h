/* Warns of per-clip overrides that match no clip. */
#pragma once

#include "model/asset.h"
#include "recipe/recipe.h"

/* Looks at `clips`, their companions and the clips of `asset`, which may be NULL. */
void overrides_warn_of_unmatched(const fln_recipe *recipe, const fln_clip *const *clips,
                                 uint32_t count, const fln_asset *asset);
