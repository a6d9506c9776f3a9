/* The `bake` room turns a clip and a recipe into tracks: `motion` simulates and closes loops, and
 * `keys` makes the keys. bake_write_character picks the writer of each output format. */
#pragma once

#include "bake/playback.h"
#include "formats/common/write_options.h"
#include "model/asset.h"
#include "props/prop_set.h"
#include "quality/quality.h"

#include <flounce/bake.h>

struct fln_baked {
    object base;
    const fln_clip *input; /* the clip that was simulated: see rebake_input */
    const fln_clip *whole;
    const fln_clip *simulated;
    playback play;
    const quality *measured; /* NULL unless it was asked for */
    write_options options;
    bool keys_between_frames;   /* whether its recipe allows them */
    const fln_recipe *recipe;   /* with the clip's overrides */
    const prop_set *props;      /* NULL if that has none */
    const fln_baked **partners; /* for each of those; NULL for one that stands at rest */
};

/* The clips that are only played, for another to start from: the companions, and then the asset's.
 * Returns their count. `others` may be NULL. */
uint32_t bake_list_others(const fln_clip *const *clips, uint32_t count, const fln_asset *asset,
                          const fln_clip **others);

/* Bakes one character and none of its partners. `around` is its scenery if the recipe has none, and
 * may be NULL. On failure, no item of `baked` is set. */
bool bake_clips_among(const fln_clip *const *clips, uint32_t count, const fln_recipe *recipe,
                      const fln_bake_desc *desc, const scenery *around,
                      const fln_progress *progress, fln_baked **baked, fln_error *error);

bool bake_check_output(const fln_asset *asset, const fln_clip *const *clips, uint32_t count,
                       const char *path, fln_error *error);
bool bake_write_character(const fln_asset *asset, const fln_baked *const *baked, uint32_t count,
                          const char *path, const fln_progress *progress, fln_error *error);
