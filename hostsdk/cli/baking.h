/* The steps of `flounce bake`, which a batch takes too. */
#pragma once

#include "cli/cli.h"

extern const command bake_command;

/* Checks the options that stand for settings, which needs no file. */
bool baking_check_options(session *run);
/* As session_recipe, with those options applied. */
fln_recipe *baking_recipe(session *run, const fln_asset *asset);

typedef struct bake_results {
    uint32_t count;
    fln_baked **baked;
    fln_blob *report; /* NULL unless it was asked for */
} bake_results;

/* Bakes the clips that the command line picks and writes the output. Release `results`, which
 * starts zeroed, even after a failure. */
bool baking_run(session *run, const fln_asset *asset, const fln_recipe *recipe, bool measure,
                bake_results *results);
void baking_release(const session *run, bake_results *results);
