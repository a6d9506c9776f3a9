/* Fitting finds the settings of chains that reproduce a motion which is already keyed, by hand or
 * by any tool. docs/fitting.md says which settings it changes, and describes the report. */
#ifndef FLOUNCE_FIT_H
#define FLOUNCE_FIT_H

#include "bake.h"

#define FLN_FIT_ID "flounce.fit/1"

typedef struct fln_fit_api {
    /* Makes a copy of `recipe` whose chains move as their bones do in `clips`, which are of one
     * rig. Of many clips, it uses those that swing most. `desc`, which may be NULL, is for the
     * bakes that it tries: its only flag is FLN_BAKE_DRAFT. `report` may be NULL, or gets JSON with
     * the error of each chain; its "text" says the same for people.
     *
     * It fails with FLN_ERROR_NOT_FOUND if no chain is animated. `count` is at least 1. */
    fln_status (*fit)(const fln_clip *const *clips, uint32_t count, const fln_recipe *recipe,
                      const fln_bake_desc *desc, const fln_progress *progress, fln_recipe **fitted,
                      fln_blob **report, fln_error *error);
} fln_fit_api;

#endif
