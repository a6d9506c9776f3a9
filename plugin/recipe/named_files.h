/* The files that a recipe names. */
#pragma once

#include "recipe/recipe.h"

/* The path of a file that the recipe names: relative to the recipe, with either kind of slash. */
char *recipe_file_path(arena *memory, const fln_recipe *recipe, const char *name);

/* Calls `visit` with the path of each, apart from those of per-clip overrides. False if memory
 * ran out. */
bool recipe_visit_files(const fln_recipe *recipe, void (*visit)(void *user, const char *path),
                        void *user);

/* Reports each of those files to the host's `watch_file`. False if memory ran out. */
bool recipe_report_files(const fln_recipe *recipe);

/* A copy of the recipe's JSON for a file at `path`, from which its relative names lead to the same
 * files. The name of a missing file is kept. NULL if memory ran out. */
struct json_t *recipe_json_at(const fln_recipe *recipe, const char *path);
