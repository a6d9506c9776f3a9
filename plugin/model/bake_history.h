/* What earlier bakes did to a clip. A bake starts from the keys that they replaced, so that the
 * swing is never added twice. Each format stores this in its own way. */
#pragma once

#include "model/asset.h"

enum {
    BONE_NOT_BAKED,
    BONE_BAKED,     /* its original keys, or the lack of them, are known */
    BONE_BAKED_LOST /* its original keys are lost */
};

static inline uint8_t clip_bone_state(const fln_clip *clip, int32_t bone)
{
    return clip->unbaked ? clip->bone_states[bone] : BONE_NOT_BAKED;
}

static inline const fln_clip *clip_unbaked(const fln_clip *clip)
{
    return clip->unbaked ? clip->unbaked : clip;
}

/* Call it only before the clip is shared. `states` has one entry a bone. */
bool clip_set_history(fln_clip *clip, const fln_clip *unbaked, const uint8_t *states,
                      fln_error *error);

/* `clip` with the frame rate of `originals`, and with their translation, rotation and scale tracks
 * on each bone whose entry in `bones` is not 0. It has no history. */
fln_clip *clip_with_originals(const fln_clip *clip, const fln_clip *originals, const uint8_t *bones,
                              fln_error *error);

/* A copy of `clip` with that history, for an `unbaked` that holds `clip`. */
fln_clip *clip_with_history(const fln_clip *clip, const fln_clip *unbaked, const uint8_t *states,
                            fln_error *error);

/* For each channel of each bone, the clip's track or NULL; index it with track_slot. */
const fln_track **clip_index_tracks(const fln_clip *clip, arena *memory);
/* Either may be NULL. */
bool tracks_are_equal(const fln_track *first, const fln_track *second);

/* A new reference to the asset as it was before any bake; not for writing to a file. Clips that a
 * bake added are left out, unless `with_added` is set. */
const fln_asset *asset_unbaked(const fln_asset *asset, bool with_added, fln_error *error);
