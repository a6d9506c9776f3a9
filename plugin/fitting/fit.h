/* Finds the settings of chains that reproduce the motion which some clips give their bones. */
#pragma once

#include "model/asset.h"
#include "recipe/recipe.h"

#include <flounce/bake.h>

/* flounce/fit.h specifies it. `count` is at least 1. `report` gets a new reference. */
fln_recipe *fit_recipe(const fln_clip *const *clips, uint32_t count, const fln_recipe *recipe,
                       const fln_bake_desc *desc, const fln_progress *progress,
                       struct json_t **report, fln_error *error);
