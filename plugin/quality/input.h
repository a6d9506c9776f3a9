/* What a baked clip is measured against. */
#pragma once

#include "base/progress_tracker.h"
#include "geometry/outfit.h"
#include "jiggle/chains/chains.h"
#include "model/timeline/timeline.h"

typedef struct quality_input {
    const timeline *source; /* the clip before the bake, with its cuts and its loop */
    const fln_recipe *recipe;
    const chain_set *chains;
    const bool *matters; /* for each bone, whether the solver reads or writes it */
    progress_tracker *tracker;
    const outfit *worn;    /* NULL if no mesh follows the chains */
    const scenery *around; /* NULL if there are no props */
    bool is_draft;         /* the clean-up is off, and the meshes are measured less often */
} quality_input;
