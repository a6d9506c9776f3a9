/* Checks a recipe's JSON against the parameter table and fills in its settings. */
#pragma once

#include "recipe/recipe.h"

bool recipe_decode(fln_recipe *recipe, fln_error *error);
