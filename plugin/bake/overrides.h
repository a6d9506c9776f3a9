/* Warns of per-clip overrides that match no clip, and of keys that miss theirs. */
#pragma once

#include "model/asset.h"
#include "recipe/recipe.h"

/* Looks at `clips`, their companions and the clips of `asset`, which may be NULL. */
void overrides_warn_of_unmatched(const fln_recipe *recipe, const fln_clip *const *clips,
                                 uint32_t count, const fln_asset *asset);

/* `recipe` is the clip's own. Such keys are mostly frame numbers that were read as seconds. */
void overrides_warn_of_missed_keys(const fln_recipe *recipe, const fln_clip *clip);
