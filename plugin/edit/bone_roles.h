/* What a recipe's chains make of each bone. A name that the rig lacks is no error here, so that a
 * broken recipe can be mended. */
#pragma once

#include "model/rig.h"
#include "recipe/recipe.h"

typedef struct bone_role {
    int32_t chain;         /* the entry that swings the bone */
    int32_t excluded_from; /* the entry that lists it in `exclude` */
    bool is_root;
} bone_role;

/* One for each bone. NULL if `memory` failed. */
bone_role *bone_roles_of(const fln_recipe *recipe, const fln_rig *rig, arena *memory);
