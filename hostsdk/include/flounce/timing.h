/* Lining a live solver up with a clip, so that the recipe's keys fall where they do in a bake. */
#ifndef FLOUNCE_TIMING_H
#define FLOUNCE_TIMING_H

#include "solver.h"

#define FLN_TIMING_ID "flounce.timing/1"

typedef struct fln_timing_api {
    /* As `for_clip` in recipe.h. It also counts times such as "20f" in the clip's own frames. */
    fln_status (*recipe_for_clip)(const fln_recipe *recipe, const fln_clip *clip,
                                  fln_recipe **result, fln_error *error);

    /* Sets the time that the solver has reached, in seconds from the start of the clip. Keys and
     * the wind follow it, and steps go on from it. The chains keep their motion. `reset` sets it to
     * 0. */
    fln_status (*set_time)(fln_solver *solver, double time, fln_error *error);
} fln_timing_api;

#endif
