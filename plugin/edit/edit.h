/* The `edit` room changes a recipe and keeps the references between its parts right. flounce/edit.h
 * specifies these edits. Each returns a new recipe, or NULL. */
#pragma once

#include "model/rig.h"
#include "recipe/recipe.h"

/* The `edit` of flounce/recipe.h. Unlike edit_change, it does not update references by name. */
fln_recipe *edit_one_value(const fln_recipe *recipe, const char *pointer, const char *value,
                           fln_error *error);

fln_recipe *edit_change(const fln_recipe *recipe, const fln_rig *rig, const struct json_t *changes,
                        fln_error *error);
fln_recipe *edit_remove(const fln_recipe *recipe, const fln_rig *rig, const char *list,
                        const uint32_t *items, uint32_t count, fln_error *error);
fln_recipe *edit_duplicate(const fln_recipe *recipe, const char *list, uint32_t item,
                           fln_error *error);
fln_recipe *edit_take_setup(const fln_recipe *recipe, const fln_rig *rig, const fln_recipe *setup,
                            fln_error *error);

fln_recipe *edit_add_chain(const fln_recipe *recipe, const fln_rig *rig, int32_t bone,
                           struct json_t *settings, fln_error *error);
fln_recipe *edit_toggle_exclusion(const fln_recipe *recipe, const fln_rig *rig, int32_t bone,
                                  fln_error *error);
fln_recipe *edit_link_chains(const fln_recipe *recipe, const uint32_t *chains, uint32_t count,
                             fln_error *error);
/* For each bone, the chain that swings it or FLN_NONE. */
bool edit_bone_chains(const fln_recipe *recipe, const fln_rig *rig, int32_t *chains,
                      fln_error *error);

fln_recipe *edit_add_collider(const fln_recipe *recipe, const fln_rig *rig, int32_t bone,
                              struct json_t *settings, fln_error *error);
fln_recipe *edit_mirror_collider(const fln_recipe *recipe, const fln_rig *rig, uint32_t collider,
                                 bool mirrored, fln_error *error);

/* Fails unless the recipe's top-level list has that item. */
bool edit_check_item(const fln_recipe *recipe, const char *list, uint32_t item, fln_error *error);
