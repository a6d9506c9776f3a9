/* Writes a bake back into the FBX file that it came from. */
#pragma once

#include "model/asset.h"

typedef struct fbx_baked_clip {
    const fln_clip *whole;     /* its `origin` and `origin_index` name the take to patch */
    const fln_clip *simulated; /* the tracks to write; may have none */
} fbx_baked_clip;

/* Fails, with the way out, unless all of `clips` are takes of one FBX file: the asset's own, or
 * one whose nodes match its bones by name. Call it before the work of baking. */
bool fbx_can_write(const fln_asset *asset, const fln_clip *const *clips, uint32_t clip_count,
                   const char *path, fln_error *error);

/* Writes that file to `path`, binary or ASCII as it was, with new curves for the simulated tracks
 * and all else kept. With no clips it is the asset's own file. */
bool fbx_write(const fln_asset *asset, const fbx_baked_clip *clips, uint32_t clip_count,
               const char *path, const fln_progress *progress, fln_error *error);
