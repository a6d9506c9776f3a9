/* Which effects are born from which, worked out from the recipe alone. */
#pragma once

#include "recipe/recipe.h"

/* The index of the effect that this one is born from, or FLN_NONE. It may be ambiguous or lead in a
 * circle until family_check has passed. */
int32_t family_parent(const fln_recipe *recipe, uint32_t effect);
bool family_check(const fln_recipe *recipe, uint32_t effect, fln_error *error);

/* The most particles that an effect can have in all, which may be far past any limit. */
double family_count(const fln_recipe *recipe, uint32_t effect);
