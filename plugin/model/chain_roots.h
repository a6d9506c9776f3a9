/* The bones that a recipe's chain entries hang from, with their patterns and mirrors resolved. */
#pragma once

#include "model/rig.h"
#include "recipe/recipe.h"

typedef struct chain_root {
    int32_t bone;
    int32_t mirrored_bone; /* the original's, if `mirror` added this root; otherwise FLN_NONE */
    uint32_t entry;        /* in the recipe's "chains" */
    const chain_settings *settings;
} chain_root;

typedef struct chain_root_list {
    uint32_t count;
    chain_root *items; /* in the recipe's order; a pattern's with their numbers rising */
} chain_root_list;

/* A root that is named belongs to that entry, whatever pattern matches it. With no `error`, passes
 * over what does not fit the rig, and fails only if `memory` does. */
bool chain_roots_find(const fln_rig *rig, const fln_recipe *recipe, arena *memory,
                      chain_root_list *roots, fln_error *error);

/* False if the text is no pattern, or is some bone's very name. */
bool is_bone_pattern(const fln_rig *rig, const char *text);
