/* The `setup` room makes a first recipe for a character. plan.h lists its stages. */
#pragma once

#include "base/buffer.h"
#include "model/asset.h"
#include "recipe/recipe.h"

#include <flounce/setup.h>

/* Appends what was chosen, and why, to `explanation`. */
fln_recipe *setup_make_recipe(const fln_asset *asset, const fln_setup_desc *desc,
                              const fln_progress *progress, buffer *explanation, fln_error *error);
