/* The mark by which a command tells a recipe that it made from one that someone has tuned. */
#pragma once

#include "cli/cli.h"

/* Releases `recipe`, which may be NULL, and returns it with the checksum of its settings. */
fln_recipe *recipe_add_checksum(session *run, fln_recipe *recipe);

/* Whether replacing the file at `path` with the recipe text `fresh` loses nothing: the file has no
 * comment, and its settings are empty, match its checksum, or equal those of `fresh`. */
bool recipe_file_is_untouched(const char *path, const char *fresh);
