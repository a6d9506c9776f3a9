#include "retarget/with_history.h"

#include "model/bake_history.h"
#include "retarget/with_logic.h"

#include <string.h>

static bool set_history(fln_clip *result, const fln_clip *unbaked, const fln_clip *source,
                        fln_error *error)
{
    SCRATCH_ARENA(scratch, result->base.context);
    const fln_track **after = clip_index_tracks(result, &scratch);
    const fln_track **before = clip_index_tracks(unbaked, &scratch);
    uint8_t *states = ARENA_NEW(&scratch, uint8_t, result->rig->bone_count);
    if (scratch.failed) {
        return fail_memory(error);
    }
    const bool any_lost = memchr(source->bone_states, BONE_BAKED_LOST, source->rig->bone_count);
    for (int32_t bone = 0; (uint32_t)bone < result->rig->bone_count; bone++) {
        for (uint32_t channel = 0; channel < FLN_CHANNEL_MORPH; channel++) {
            const size_t slot = track_slot(bone, channel);
            if (!tracks_are_equal(after[slot], before[slot])) {
                states[bone] = any_lost ? BONE_BAKED_LOST : BONE_BAKED;
            }
        }
    }
    return clip_set_history(result, unbaked, states, error);
}

fln_clip *retarget_with_history(const fln_asset *source, const fln_clip *clip,
                                const fln_asset *target, const fln_retarget_desc *desc,
                                const fln_progress *progress, buffer *explanation, fln_error *error)
{
    const fln_asset *character = asset_unbaked(target, false, error);
    const fln_asset *original = character ? asset_unbaked(source, true, error) : NULL;
    fln_clip *result = original ? retarget_with_logic(original, clip_unbaked(clip), character, desc,
                                                      progress, explanation, error)
                                : NULL;
    if (result && clip->unbaked) {
        SCRATCH_BUFFER(unused, target->base.context);
        const fln_clip *unbaked = result;
        result = retarget_with_logic(source, clip, character, desc, progress, &unused, error);
        if (result) {
            result =
                object_finish_creating(result, set_history(result, unbaked, clip, error), error);
        }
        object_release(unbaked);
    }
    object_release(original);
    object_release(character);
    return result;
}
