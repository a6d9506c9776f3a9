#include "bake/rebake.h"

#include "model/logic_keys.h"
#include "model/timeline/section.h"
#include "recipe/recipe.h"

static bool curve_is_zero(const curve *shape)
{
    uint32_t zeros = 0;
    while (zeros < shape->count && shape->points[zeros].y == 0) {
        zeros++;
    }
    return zeros > 0 && zeros == shape->count;
}

static bool has_weight(const chain_set *chains, int32_t bone)
{
    const chain_point *point = &chains->points[chains->bone_points[bone]];
    return point->weight > 0 &&
           !curve_is_zero(&chains->chains[point->chain].settings->over_time.weight);
}

static bool refuse_lost_keys(const fln_clip *clip, int32_t bone, fln_error *error)
{
    return fail(error, FLN_ERROR_UNSUPPORTED,
                "%s: \"%s\" is already baked in clip \"%s\", and the file does not hold its "
                "original keys; bake from the original file, or leave this bone out of the chains",
                clip->origin ? clip->origin->path : clip->rig->name, clip->rig->names[bone],
                clip->name);
}

/* For each bone, whether the recipe swings it in this clip. */
static bool *flag_swinging_bones(const fln_clip *clip, const fln_recipe *recipe, arena *memory,
                                 fln_error *error)
{
    bool *swings = ARENA_NEW(memory, bool, clip->rig->bone_count);
    if (!swings) {
        fail_memory(error);
        return NULL;
    }
    const fln_recipe *own = clip_recipe(clip, recipe, error);
    chain_set chains;
    const bool bound = own && chains_bind(clip->rig, own, memory, &chains, error);
    for (uint32_t index = 0; bound && index < chains.written.count; index++) {
        swings[chains.written.items[index]] = has_weight(&chains, chains.written.items[index]);
    }
    object_release(own);
    return bound ? swings : NULL;
}

static fln_clip *restore_bones(const fln_clip *clip, const bool *swings, bool keeps_lost,
                               fln_error *error)
{
    SCRATCH_ARENA(scratch, clip->base.context);
    bool *rekeyed = ARENA_COPY(&scratch, swings, clip->rig->bone_count);
    uint8_t *restored = ARENA_NEW(&scratch, uint8_t, clip->rig->bone_count);
    uint8_t *states = ARENA_COPY(&scratch, clip->bone_states, clip->rig->bone_count);
    if (scratch.failed || !logic_flag_followers(clip->rig, rekeyed)) {
        fail_memory(error);
        return NULL;
    }
    for (int32_t bone = 0; (uint32_t)bone < clip->rig->bone_count; bone++) {
        if (rekeyed[bone] && states[bone] == BONE_BAKED) {
            restored[bone] = true;
            states[bone] = BONE_NOT_BAKED;
        } else if (swings[bone] && states[bone] == BONE_BAKED_LOST && !keeps_lost) {
            refuse_lost_keys(clip, bone, error);
            return NULL;
        }
    }
    fln_clip *input = clip_with_originals(clip, clip->unbaked, restored, error);
    return input ? object_finish_creating(
                       input, clip_set_history(input, clip->unbaked, states, error), error)
                 : NULL;
}

const fln_clip *rebake_input(const fln_clip *clip, const fln_recipe *recipe, bool keeps_lost,
                             fln_error *error)
{
    if (!clip->unbaked && clip->rig->logic.link_count == 0) {
        object_retain(clip);
        return clip;
    }
    SCRATCH_ARENA(scratch, clip->base.context);
    const bool *swings = flag_swinging_bones(clip, recipe, &scratch, error);
    if (!swings || !clip->unbaked) {
        return swings ? logic_yield_to_swing(clip, swings, error) : NULL;
    }
    const fln_clip *restored = restore_bones(clip, swings, keeps_lost, error);
    const fln_clip *input = restored ? logic_yield_to_swing(restored, swings, error) : NULL;
    object_release(restored);
    return input;
}

static fln_track rest_track(const fln_rig *rig, int32_t bone, uint32_t channel)
{
    static const double start = 0;
    const fln_transform *rest = &rig->rest[bone];
    const float *const values[] = {rest->translation, rest->rotation, rest->scale};
    return (fln_track){.size = sizeof(fln_track),
                       .bone = bone,
                       .channel = channel,
                       .width = channel == FLN_CHANNEL_ROTATION ? 4 : 3,
                       .key_count = 1,
                       .times = &start,
                       .values = values[channel]};
}

static bool add_reverted_channels(fln_clip *changes, const fln_clip *given, const fln_clip *input)
{
    SCRATCH_ARENA(scratch, given->base.context);
    const fln_track **changed = clip_index_tracks(changes, &scratch);
    const fln_track **originals = clip_index_tracks(input, &scratch);
    for (uint32_t i = 0; !scratch.failed && i < given->track_count; i++) {
        const fln_track *old = &given->tracks[i];
        const size_t slot = track_slot(old->bone, old->channel);
        if (clip_bone_state(given, old->bone) != clip_bone_state(input, old->bone) &&
            !changed[slot] && !tracks_are_equal(old, originals[slot])) {
            changes->tracks[changes->track_count++] =
                originals[slot] ? *originals[slot]
                                : rest_track(given->rig, old->bone, old->channel);
        }
    }
    return !scratch.failed;
}

fln_clip *rebake_changes(const fln_clip *given, const fln_clip *input, const fln_clip *keyed,
                         const chain_set *chains, fln_error *error)
{
    fln_clip *changes = clip_derive(keyed, (size_t)keyed->track_count + given->track_count, error);
    if (!changes) {
        return NULL;
    }
    object_hold(changes, input);
    for (uint32_t i = 0; i < keyed->track_count; i++) {
        const int32_t bone = keyed->tracks[i].bone;
        const bool only_follows = chains->bone_points[bone] == FLN_NONE;
        if ((only_follows || has_weight(chains, bone)) &&
            clip_bone_state(input, bone) != BONE_BAKED_LOST) {
            changes->tracks[changes->track_count++] = keyed->tracks[i];
        }
    }
    const bool added = !given->unbaked || add_reverted_channels(changes, given, input);
    return object_finish_creating(changes, added || fail_memory(error), error);
}

fln_clip *rebake_result(const fln_clip *input, const fln_clip *changes, fln_error *error)
{
    SCRATCH_ARENA(scratch, input->base.context);
    uint8_t *states = ARENA_NEW(&scratch, uint8_t, input->rig->bone_count);
    if (!states) {
        fail_memory(error);
        return NULL;
    }
    for (uint32_t bone = 0; bone < input->rig->bone_count; bone++) {
        states[bone] = clip_bone_state(input, (int32_t)bone);
    }
    for (uint32_t i = 0; i < changes->track_count; i++) {
        states[changes->tracks[i].bone] = BONE_BAKED;
    }
    fln_clip *whole = clip_overlay(input, changes, error);
    return whole ? object_finish_creating(
                       whole, clip_set_history(whole, clip_unbaked(input), states, error), error)
                 : NULL;
}
