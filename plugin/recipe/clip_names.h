/* Which clips the names in a recipe mean. */
#pragma once

#include "recipe/recipe.h"

/* Matches in any case, and with or without a namespace such as "Armature|". `name` may hold * and
 * ?. */
bool clip_name_matches(const char *name, const char *clip_name);

/* The same for an override, but a recipe that has both "run" and "Run" tells them apart. */
bool override_applies(const fln_recipe *recipe, const clip_override *override,
                      const char *clip_name);
