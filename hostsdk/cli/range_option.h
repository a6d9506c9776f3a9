/* --range FIRST:LAST, which stands for the recipe's /bake/range. */
#pragma once

#include "cli/cli.h"

/* clang-format off */
#define RANGE_OPTION {"--range", "FIRST:LAST", "simulate only these frames, as `inspect` numbers them"}
/* clang-format on */

/* Edits `recipe`, which may be NULL, as session_edit does. */
fln_recipe *session_edit_range(session *run, fln_recipe *recipe);
