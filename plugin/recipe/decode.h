/* Checks a recipe's JSON against the parameter table and fills in its settings. */
#pragma once

#include "recipe/recipe.h"

/* `clip` may be NULL. */
bool recipe_decode(fln_recipe *recipe, const frame_clock *clip, fln_error *error);

/* A null stands for the default. Where that is a fixed value, it may as well be a NaN that
 * JavaScript has written. */
void recipe_warn_of_nulls(fln_recipe *recipe);
