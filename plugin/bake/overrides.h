/* Overrides that have nothing to apply to. */
#pragma once

#include "model/asset.h"
#include "recipe/recipe.h"

/* Warns of each that matches none of `clips`, their companions or the asset's. `asset` may be NULL.
 */
void overrides_warn_of_unmatched(const fln_recipe *recipe, const fln_clip *const *clips,
                                 uint32_t count, const fln_asset *asset);
