/* The files that a recipe names. */
#pragma once

#include "recipe/recipe.h"

/* The path of a file as the recipe spells it: beside the recipe, with either kind of slash. */
char *recipe_file_path(arena *memory, const fln_recipe *recipe, const char *name);

/* Calls `visit` with the path of each, apart from those of per-clip overrides. False if memory
 * ran out. */
bool recipe_visit_files(const fln_recipe *recipe, void (*visit)(void *user, const char *path),
                        void *user);

/* Tells the host of each. False if memory ran out. */
bool recipe_report_files(const fln_recipe *recipe);
