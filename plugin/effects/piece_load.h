/* Makes a piece of confetti from an effect's `picture`, `mesh` or `aspect`. */
#pragma once

#include "model/piece.h"
#include "recipe/recipe.h"

/* False for confetti of plain rectangles, and for other effects. */
static inline bool effect_has_own_piece(const effect_settings *settings)
{
    return settings->type == EFFECT_CONFETTI && (settings->picture || settings->mesh);
}

/* The piece lives in `memory`. With neither file, it is the plain rectangle. */
bool piece_load(arena *memory, const fln_recipe *recipe, const effect_settings *settings,
                piece_shape *piece, fln_error *error);

/* For each effect, the width and thickness over the length of what lands on a floor: a `mesh`, or
 * else a sheet. NULL on failure. */
const float *piece_measure_all(arena *memory, const fln_recipe *recipe, fln_error *error);
