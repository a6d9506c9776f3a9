#include "model/bake_history.h"

#include <string.h>

bool clip_set_history(fln_clip *clip, const fln_clip *unbaked, const uint8_t *states,
                      fln_error *error)
{
    object_hold(clip, unbaked);
    clip->unbaked = unbaked;
    clip->bone_states = ARENA_COPY(&clip->base.memory, states, clip->rig->bone_count);
    return !clip->base.memory.failed || fail_memory(error);
}

static void take_tracks(fln_clip *result, const fln_clip *from, const uint8_t *bones, bool chosen)
{
    for (const fln_track *track = from->tracks; track < from->tracks + from->track_count; track++) {
        if ((bones[track->bone] && track->channel != FLN_CHANNEL_MORPH) == chosen) {
            result->tracks[result->track_count++] = *track;
        }
    }
}

fln_clip *clip_with_originals(const fln_clip *clip, const fln_clip *originals, const uint8_t *bones,
                              fln_error *error)
{
    fln_clip *result = clip_derive(clip, (size_t)clip->track_count + originals->track_count, error);
    if (!result) {
        return NULL;
    }
    object_hold(result, originals);
    result->fps = originals->fps;
    result->unbaked = NULL;
    result->bone_states = NULL;
    take_tracks(result, clip, bones, false);
    take_tracks(result, originals, bones, true);
    return object_finish_creating(result, true, error);
}

fln_clip *clip_with_history(const fln_clip *clip, const fln_clip *unbaked, const uint8_t *states,
                            fln_error *error)
{
    fln_clip *copy = object_derive(clip, sizeof *clip, error);
    return copy
               ? object_finish_creating(copy, clip_set_history(copy, unbaked, states, error), error)
               : NULL;
}

const fln_track **clip_index_tracks(const fln_clip *clip, arena *memory)
{
    const fln_track **tracks = ARENA_NEW(memory, const fln_track *, rig_slot_count(clip->rig));
    for (uint32_t i = 0; tracks && i < clip->track_count; i++) {
        tracks[track_slot(clip->tracks[i].bone, clip->tracks[i].channel)] = &clip->tracks[i];
    }
    return tracks;
}

bool tracks_are_equal(const fln_track *first, const fln_track *second)
{
    if (!first || !second) {
        return first == second;
    }
    return first->key_count == second->key_count && first->width == second->width &&
           first->interpolation == second->interpolation &&
           memcmp(first->times, second->times, first->key_count * sizeof *first->times) == 0 &&
           memcmp(first->values, second->values, track_float_count(first) * sizeof(float)) == 0;
}

const fln_asset *asset_unbaked(const fln_asset *asset, bool with_added, fln_error *error)
{
    fln_asset *view = object_derive(asset, sizeof *asset, error);
    if (!view) {
        return NULL;
    }
    view->clip_count = 0;
    view->clips = ARENA_NEW(&view->base.memory, const fln_clip *, asset->clip_count);
    for (uint32_t i = 0; view->clips && i < asset->clip_count; i++) {
        if (with_added || !asset->clips[i]->was_added) {
            view->clips[view->clip_count++] = clip_unbaked(asset->clips[i]);
        }
    }
    return object_finish_creating(view, true, error);
}
