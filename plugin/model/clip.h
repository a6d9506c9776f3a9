/* Validated keyed motion, and sampling it as glTF defines. */
#pragma once

#include "model/rig.h"
#include "model/source.h"

#include <flounce/clip.h>

struct fln_clip {
    object base;
    const fln_rig *rig;
    const char *name;
    double duration;
    double start;
    double fps;
    uint32_t track_count;
    fln_track *tracks;
    /* The file that the clip came from, and which of its animations or takes it is. NULL for a
     * host's clip. It may be another file than the rig's. */
    const source_file *origin;
    int32_t origin_index;
    /* For a clip that has been baked; see model/bake_history.h. */
    const fln_clip *unbaked;    /* as it was before any bake; otherwise NULL */
    const uint8_t *bone_states; /* one a bone */
    bool was_added;             /* a bake brought it into its file */
    /* For a retargeted clip, where the bind frame may be too faint to detect; see bind_frame.h. */
    bool source_had_bind_frame;
    /* Other clips that `start_from` can name: see `bring_along` in flounce/playback.h. */
    uint32_t companion_count;
    const fln_clip *const *companions;
};

/* The frame rate that a clip's frames are counted at. */
static inline double clip_frame_rate(const fln_clip *clip)
{
    return clip->fps > 0 ? clip->fps : 30;
}

enum { CHANNEL_COUNT = FLN_CHANNEL_MORPH + 1 };

/* A slot is one channel of one bone. */
static inline size_t track_slot(int32_t bone, uint32_t channel)
{
    return (size_t)bone * CHANNEL_COUNT + channel;
}

static inline size_t rig_slot_count(const fln_rig *rig)
{
    return (size_t)rig->bone_count * CHANNEL_COUNT;
}

size_t track_float_count(const fln_track *track);

/* Checks and copies the tracks. */
fln_clip *clip_create(const fln_rig *rig, const fln_clip_desc *desc, fln_error *error);

/* Call it only before the clip is shared. */
bool clip_set_origin(fln_clip *clip, const source_file *origin, int32_t index, fln_error *error);

/* A clip like `base`, which it holds, with room for `most_tracks` and none yet. */
fln_clip *clip_derive(const fln_clip *base, size_t most_tracks, fln_error *error);

/* `base` with the tracks of `replacements` in place of its own. Shares the keys of both. */
fln_clip *clip_overlay(const fln_clip *base, const fln_clip *replacements, fln_error *error);

const fln_track *clip_find_track(const fln_clip *clip, int32_t bone, uint32_t channel);

/* Writes `track->width` floats. */
void track_sample(const fln_track *track, double time, float *value);
/* Sets the one channel of `pose` that a translation, rotation or scale track drives. */
void track_apply(const fln_track *track, double time, fln_transform *pose);
void clip_sample(const fln_clip *clip, double time, fln_transform *pose);
