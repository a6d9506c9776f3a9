/* Saving a recipe with its comments. A file whose comments would be lost is backed up first. */
#pragma once

#include "recipe/recipe.h"

fln_blob *recipe_to_text(const fln_recipe *recipe, bool with_comments, fln_error *error);

/* As `save` in flounce/edit.h. Returns the backup's path, which is empty if none was made. */
fln_blob *recipe_save(const fln_recipe *recipe, const char *path, bool always_back_up,
                      fln_error *error);
