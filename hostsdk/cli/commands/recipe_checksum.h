/* The mark by which `flounce setup` tells its own recipe from one that someone has tuned. */
#pragma once

#include "cli/cli.h"

/* Releases `recipe`, which may be NULL, and returns it with the checksum of its settings. */
fln_recipe *recipe_add_checksum(session *run, fln_recipe *recipe);

/* Whether the file at `path` has no work in it that `fresh`, a recipe's text, would destroy: it
 * has no comment, and it has no settings, those of its checksum, or those of `fresh`. */
bool recipe_file_is_untouched(const char *path, const char *fresh);
