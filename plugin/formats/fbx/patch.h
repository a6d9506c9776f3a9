/* Puts baked clips into an FBX file, and leaves all else in it as it was. */
#pragma once

#include "base/buffer.h"
#include "model/asset.h"

typedef struct fbx_baked_clip {
    const fln_clip *whole;     /* with its history, which includes this bake */
    const fln_clip *simulated; /* the tracks that the bake changed; may have none */
    double skipped[2];         /* seconds at its start and end that were not simulated */
    bool between_frames;       /* whether it may get keys that are not on frames */
} fbx_baked_clip;

typedef struct fbx_patch_job {
    const fln_asset *asset;
    /* The asset's own file; or the clips', whose nodes are matched to its bones by name; or NULL
     * for a new file with its skeleton. */
    const source_file *source;
    const fbx_baked_clip *clips;
    uint32_t clip_count;
    bool animation_only;
    bool accepts_stale_skin; /* in a clip's file; it then gets a warning */
    const char *path;        /* where the result will lie */
    const fln_progress *progress;
} fbx_patch_job;

/* A clip that is a take of the file gets new curves for its simulated tracks. Any other becomes a
 * new take. `output` must be empty. */
bool fbx_patch(const fbx_patch_job *job, buffer *output, fln_error *error);
