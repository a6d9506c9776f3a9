/* The recipe that `flounce setup` or `flounce fit` writes. */
#pragma once

#include "cli/cli.h"

/* Fails if `path` holds work that a new recipe would replace. For use before long work. */
bool recipe_output_claim(session *run, const char *path);

/* With a NULL `path`, prints it. */
bool recipe_output_write(session *run, const fln_recipe *recipe, const char *path);
