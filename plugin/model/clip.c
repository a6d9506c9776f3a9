#include "model/clip.h"

#include "base/bounds.h"
#include "base/descriptor.h"
#include "base/text.h"
#include "model/transform.h"

size_t track_float_count(const fln_track *track)
{
    const size_t per_key = track->interpolation == FLN_INTERPOLATION_CUBIC ? 3 : 1;
    return per_key * track->width * track->key_count;
}

static size_t slot_of(const fln_track *track)
{
    return track_slot(track->bone, track->channel);
}

static const char *shape_problem(const fln_track *track)
{
    if (track->channel >= CHANNEL_COUNT || track->interpolation > FLN_INTERPOLATION_CUBIC) {
        return "has an unknown channel or interpolation";
    }
    const bool fits = track->channel == FLN_CHANNEL_MORPH
                          ? track->width >= 1 && track->width <= LIMIT_MORPHS
                          : track->width == (track->channel == FLN_CHANNEL_ROTATION ? 4U : 3U);
    if (!fits) {
        return "has the wrong width for its channel";
    }
    return track->key_count == 0 || !track->times || !track->values ? "has no keys" : NULL;
}

static const char *key_problem(const fln_track *track)
{
    for (uint32_t key = 0; key < track->key_count; key++) {
        if (!isfinite(track->times[key])) {
            return "has a time that is not finite";
        }
        if (key > 0 && track->times[key] < track->times[key - 1]) {
            return "has keys out of order";
        }
    }
    return floats_are_finite(track->values, track_float_count(track))
               ? NULL
               : "has a value that is not finite";
}

static bool check_track(const fln_clip *clip, const fln_track *track, bool *taken, uint64_t *keys,
                        fln_error *error)
{
    if (track->bone < 0 || (uint32_t)track->bone >= clip->rig->bone_count) {
        return fail(error, FLN_ERROR_ARGUMENT, "clip \"%s\": a track drives bone %d of only %u",
                    clip->name, track->bone, clip->rig->bone_count);
    }
    *keys += track->key_count;
    if (*keys > LIMIT_CLIP_KEYS) {
        return fail(error, FLN_ERROR_LIMIT, "clip \"%s\" has more than the limit of %u keys",
                    clip->name, LIMIT_CLIP_KEYS);
    }
    const char *problem = shape_problem(track);
    problem = problem ? problem : key_problem(track);
    if (!problem && taken[slot_of(track)]) {
        problem = "repeats another's channel";
    }
    if (problem) {
        return fail(error, FLN_ERROR_ARGUMENT, "clip \"%s\": a track of bone \"%s\" %s", clip->name,
                    clip->rig->names[track->bone], problem);
    }
    taken[slot_of(track)] = true;
    return true;
}

static bool check_timing(const fln_clip *clip, const fln_clip_desc *desc, fln_error *error)
{
    if (!(desc->duration >= 0) || !isfinite(desc->start) || !(desc->fps >= 0) || isinf(desc->fps)) {
        return fail(error, FLN_ERROR_ARGUMENT,
                    "clip \"%s\": its duration, start or fps is negative or not finite",
                    clip->name);
    }
    if (desc->duration > LIMIT_DURATION_SECONDS) {
        return fail(error, FLN_ERROR_LIMIT, "clip \"%s\" lasts %g s; the limit is %g s", clip->name,
                    desc->duration, LIMIT_DURATION_SECONDS);
    }
    if (desc->track_count > rig_slot_count(clip->rig)) {
        return fail(error, FLN_ERROR_ARGUMENT,
                    "clip \"%s\" has more tracks than its rig has channels", clip->name);
    }
    return true;
}

static bool build(fln_clip *clip, const fln_clip_desc *desc, fln_error *error)
{
    arena *memory = &clip->base.memory;
    object_hold(clip, clip->rig);
    clip->name = text_copy(memory, desc->name);
    if (memory->failed || !check_timing(clip, desc, error)) {
        return false;
    }
    clip->duration = desc->duration;
    clip->start = desc->start;
    clip->fps = desc->fps;
    clip->origin_index = FLN_NONE;
    clip->track_count = desc->track_count;
    clip->tracks = ARENA_NEW(memory, fln_track, desc->track_count);

    SCRATCH_ARENA(scratch, clip->base.context);
    bool *taken = ARENA_NEW(&scratch, bool, rig_slot_count(clip->rig));
    if (!taken || memory->failed) {
        return fail_memory(error);
    }
    uint64_t keys = 0;
    for (uint32_t i = 0; i < desc->track_count; i++) {
        fln_track *track = &clip->tracks[i];
        if (!DESCRIPTOR_READ(fln_track, track, desc->tracks, i, error) ||
            !check_track(clip, track, taken, &keys, error)) {
            return false;
        }
        track->times = ARENA_COPY(memory, track->times, track->key_count);
        track->values = ARENA_COPY(memory, track->values, track_float_count(track));
    }
    return true;
}

fln_clip *clip_create(const fln_rig *rig, const fln_clip_desc *desc, fln_error *error)
{
    fln_clip *clip = object_create(rig->base.context, sizeof *clip, error);
    if (!clip) {
        return NULL;
    }
    clip->rig = rig;
    return object_finish_creating(clip, build(clip, desc, error), error);
}

bool clip_set_origin(fln_clip *clip, const source_file *origin, int32_t index, fln_error *error)
{
    object_hold(clip, origin);
    clip->origin = origin;
    clip->origin_index = index;
    return !clip->base.memory.failed || fail_memory(error);
}

fln_clip *clip_derive(const fln_clip *base, size_t most_tracks, fln_error *error)
{
    fln_clip *clip = object_derive(base, sizeof *clip, error);
    if (!clip) {
        return NULL;
    }
    clip->track_count = 0;
    clip->tracks = ARENA_NEW(&clip->base.memory, fln_track, most_tracks);
    return object_finish_creating(clip, true, error);
}

static bool merge_tracks(fln_clip *clip, const fln_clip *base, const fln_clip *replacements,
                         fln_error *error)
{
    SCRATCH_ARENA(scratch, clip->base.context);
    bool *replaced = ARENA_NEW(&scratch, bool, rig_slot_count(clip->rig));
    if (!replaced) {
        return fail_memory(error);
    }
    for (uint32_t i = 0; i < replacements->track_count; i++) {
        replaced[slot_of(&replacements->tracks[i])] = true;
        clip->tracks[clip->track_count++] = replacements->tracks[i];
    }
    for (uint32_t i = 0; i < base->track_count; i++) {
        if (!replaced[slot_of(&base->tracks[i])]) {
            clip->tracks[clip->track_count++] = base->tracks[i];
        }
    }
    return true;
}

fln_clip *clip_overlay(const fln_clip *base, const fln_clip *replacements, fln_error *error)
{
    fln_clip *clip =
        clip_derive(base, (size_t)base->track_count + replacements->track_count, error);
    if (!clip) {
        return NULL;
    }
    object_hold(clip, replacements);
    return object_finish_creating(clip, merge_tracks(clip, base, replacements, error), error);
}

const fln_track *clip_find_track(const fln_clip *clip, int32_t bone, uint32_t channel)
{
    for (uint32_t i = 0; i < clip->track_count; i++) {
        if (clip->tracks[i].bone == bone && clip->tracks[i].channel == channel) {
            return &clip->tracks[i];
        }
    }
    return NULL;
}
