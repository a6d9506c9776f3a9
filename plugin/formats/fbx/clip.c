#include "formats/fbx/clip.h"

#include "base/bounds.h"
#include "formats/fbx/baked_curves.h"
#include "formats/fbx/morphs.h"
#include "formats/fbx/times.h"
#include "model/bake_history.h"
#include "model/transform.h"

#include <stddef.h>
#include <string.h>

typedef struct sampler {
    arena *memory; /* for the result */
    fbx_rig *rig;
    const imported_scene *imported;
    fbx_take take;
    fbx_times times;
    buffer *tracks;
} sampler;

/* A model's motion, and its bones' transforms at each time; or once, unless they vary. */
typedef struct mover {
    uint32_t model;
    bool varies;
    fbx_motion motion;
    fln_transform *samples[2]; /* of the model's bone, and of its helper */
} mover;

static const struct {
    size_t offset;
    uint32_t width;
    fbx_part part;
} channels[] = {
    [FLN_CHANNEL_TRANSLATION] = {offsetof(fln_transform, translation), 3, FBX_TRANSLATION},
    [FLN_CHANNEL_ROTATION] = {offsetof(fln_transform, rotation), 4, FBX_ROTATION},
    [FLN_CHANNEL_SCALE] = {offsetof(fln_transform, scale), 3, FBX_SCALING}};

/* Values a fixed number of bytes apart. */
typedef struct series {
    const char *first;
    size_t stride;
    uint32_t count;
    uint32_t width;
} series;

static bool same_value(const series *values, uint32_t a, uint32_t b)
{
    return memcmp(values->first + a * values->stride, values->first + b * values->stride,
                  values->width * sizeof(float)) == 0;
}

static bool is_needed(const series *values, uint32_t i)
{
    return i == 0 || !same_value(values, i, i - 1) ||
           (i + 1 < values->count && !same_value(values, i, i + 1));
}

static uint32_t count_needed(const series *values)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < values->count; i++) {
        count += is_needed(values, i);
    }
    return count;
}

static void add_track(sampler *clip, int32_t bone, uint32_t channel, const series *values)
{
    const uint32_t count = count_needed(values);
    const bool has_all_times = count == clip->times.count;
    double *times = has_all_times ? clip->times.values : ARENA_NEW(clip->memory, double, count);
    float *kept = ARENA_NEW(clip->memory, float, (size_t)count * values->width);
    fln_track track = {.size = sizeof track,
                       .bone = bone,
                       .channel = channel,
                       .interpolation = FLN_INTERPOLATION_LINEAR,
                       .width = values->width,
                       .times = times,
                       .values = kept};
    for (uint32_t i = 0; i < values->count && times && kept; i++) {
        if (is_needed(values, i)) {
            memcpy(&kept[(size_t)track.key_count * values->width],
                   values->first + i * values->stride, values->width * sizeof(float));
            times[track.key_count++] = clip->times.values[i];
        }
    }
    buffer_append(clip->tracks, &track, sizeof track);
}

static void keep_signs_continuous(fln_transform *samples, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++) {
        float *rotation = samples[i].rotation;
        const float *before = samples[i - 1].rotation;
        float agreement = 0;
        for (int k = 0; k < 4; k++) {
            agreement += rotation[k] * before[k];
        }
        for (int k = 0; k < 4 && agreement < 0; k++) {
            rotation[k] = -rotation[k];
        }
    }
}

/* A keyed channel gets a track even where it holds the rest value: the clip may go to a
 * character that rests elsewhere. */
static void add_bone_tracks(sampler *clip, const mover *moved, int32_t helper)
{
    const int32_t bone = clip->rig->joints[moved->model].bone - helper;
    const uint32_t count = moved->varies ? clip->times.count : 1;
    keep_signs_continuous(moved->samples[helper], count);
    for (uint32_t channel = 0; channel < COUNT_OF(channels); channel++) {
        const size_t offset = channels[channel].offset;
        const series values = {(const char *)moved->samples[helper] + offset, sizeof(fln_transform),
                               count, channels[channel].width};
        const char *rest = (const char *)&clip->imported->rest[bone] + offset;
        const bool keyed = !helper && moved->motion.channels[channels[channel].part].input_count;
        if (keyed || count_needed(&values) > 1 ||
            memcmp(values.first, rest, values.width * sizeof(float)) != 0) {
            add_track(clip, bone, channel, &values);
        }
    }
}

static bool check_key_count(const sampler *clip, uint64_t series_count, fln_error *error)
{
    return series_count * clip->times.count <= LIMIT_CLIP_KEYS ||
           fail(error, FLN_ERROR_LIMIT,
                "take \"%s\" needs more than the limit of %u keys; split it into shorter takes",
                clip->take.stack->name, LIMIT_CLIP_KEYS);
}

/* Also chooses the sample times of the whole clip. */
static bool read_motions(sampler *clip, mover *movers, fln_error *error)
{
    SCRATCH_BUFFER(times, clip->memory->context);
    const fbx_scene *scene = clip->rig->scene;
    fbx_times_add_samples(&times, &clip->take);
    for (uint32_t i = 0; i < scene->model_count; i++) {
        const fbx_model *model = &scene->models[i];
        mover *moved = &movers[i];
        if (!fbx_motion_read(&clip->take, model, &moved->motion, error)) {
            return false;
        }
        moved->model = i;
        moved->varies = moved->motion.varies || (model->inheritance != FBX_INHERIT_AS_MATRIX &&
                                                 movers[model->parent].varies);
        for (fbx_part part = 0; part < FBX_PART_COUNT; part++) {
            fbx_times_add_keys(&times, &clip->take, &moved->motion.channels[part]);
        }
    }
    return fbx_times_finish(&times, &clip->take, clip->memory, &clip->times, error);
}

static bool reserve_samples(sampler *clip, mover *movers, fln_error *error)
{
    arena *scratch = clip->take.memory;
    const uint32_t count = clip->rig->scene->model_count;
    uint64_t varying = 0;
    for (uint32_t i = 0; i < count; i++) {
        varying += movers[i].varies;
    }
    if (!check_key_count(clip, varying * COUNT_OF(channels), error)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        for (int helper = 0; helper <= clip->rig->joints[i].has_helper; helper++) {
            movers[i].samples[helper] =
                ARENA_NEW(scratch, fln_transform, movers[i].varies ? clip->times.count : 1);
        }
    }
    return !scratch->failed || fail_memory(error);
}

static void sample_mover(sampler *clip, mover *moved, uint32_t key, fln_transform *pose)
{
    const fbx_joint *joint = &clip->rig->joints[moved->model];
    fbx_parts parts;
    fbx_motion_sample(&moved->motion, clip->take.start + clip->times.values[key], &parts);
    fbx_rig_place(clip->rig, moved->model, &parts, pose);
    for (int helper = 0; helper <= joint->has_helper; helper++) {
        moved->samples[helper][key] = pose[joint->bone - helper];
    }
}

static bool add_transform_tracks(sampler *clip, fln_error *error)
{
    fln_transform *pose = ARENA_NEW(clip->take.memory, fln_transform, clip->imported->bone_count);
    const uint32_t count = clip->rig->scene->model_count;
    mover *movers = ARENA_NEW(clip->take.memory, mover, count);
    if (!pose || !movers) {
        return fail_memory(error);
    }
    if (!read_motions(clip, movers, error) || !reserve_samples(clip, movers, error)) {
        return false;
    }
    for (uint32_t key = 0; key < clip->times.count; key++) {
        for (uint32_t i = 0; i < count; i++) {
            if (key == 0 || movers[i].varies) {
                sample_mover(clip, &movers[i], key, pose);
            }
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        for (int helper = clip->rig->joints[i].has_helper; helper >= 0; helper--) {
            add_bone_tracks(clip, &movers[i], helper);
        }
    }
    return true;
}

static bool add_morph_track(sampler *clip, uint32_t model, const fbx_morphs *morphs,
                            fln_error *error)
{
    if (!check_key_count(clip, morphs->count, error)) {
        return false;
    }
    const size_t width = morphs->count;
    float *weights = ARENA_NEW(clip->take.memory, float, width * clip->times.count);
    bool keyed = false;
    if (!weights) {
        return fail_memory(error);
    }
    for (uint32_t i = 0; i < width; i++) {
        const fbx_morph *morph = &morphs->targets[i];
        fbx_channel channel;
        if (!fbx_channel_read(&clip->take, morph->channel, FBX_MORPH_PROPERTY, &channel, error)) {
            return false;
        }
        keyed |= channel.input_count > 0;
        for (uint32_t key = 0; key < clip->times.count; key++) {
            const double time = clip->take.start + clip->times.values[key];
            weights[key * width + i] =
                fbx_morph_weight(morph, fbx_channel_number(&channel, time, morph->rest_percent));
        }
    }
    if (keyed) {
        const series values = {(const char *)weights, width * sizeof(float), clip->times.count,
                               morphs->count};
        add_track(clip, clip->rig->joints[model].bone, FLN_CHANNEL_MORPH, &values);
    }
    return true;
}

static bool read_clip(arena *memory, fbx_rig *rig, const fbx_morphs *morphs, uint32_t index,
                      const imported_scene *imported, fln_clip_desc *result, fln_error *error)
{
    SCRATCH_ARENA(scratch, memory->context);
    SCRATCH_BUFFER(tracks, memory->context);
    sampler clip = {.memory = memory, .rig = rig, .imported = imported, .tracks = &tracks};
    if (!fbx_take_open(&scratch, rig->scene, index, &clip.take, error) ||
        !add_transform_tracks(&clip, error)) {
        return false;
    }
    for (uint32_t model = 0; model < rig->scene->model_count; model++) {
        if (morphs[model].count > 0 && !add_morph_track(&clip, model, &morphs[model], error)) {
            return false;
        }
    }
    const uint32_t track_count = (uint32_t)(tracks.size / sizeof(fln_track));
    *result =
        (fln_clip_desc){.size = sizeof(fln_clip_desc),
                        .track_count = track_count,
                        .name = clip.take.stack->name,
                        .tracks = arena_copy(memory, tracks.data, track_count, sizeof(fln_track)),
                        .duration = clip.take.duration,
                        .start = clip.take.start,
                        .fps = clip.take.fps};
    return (!tracks.failed && !memory->failed) || fail_memory(error);
}

/* Notes which bones were baked, and puts their original curves back into the tree. */
static bool undo_bake(arena *memory, const fbx_rig *rig, uint32_t index, imported_scene *imported,
                      fln_error *error)
{
    SCRATCH_ARENA(scratch, memory->context);
    fbx_scene *scene = rig->scene;
    baked_record *baked = &imported->baked[index];
    fbx_take take;
    if (!fbx_take_open(&scratch, scene, index, &take, error)) {
        return false;
    }
    for (uint32_t i = 0; i < scene->model_count; i++) {
        const uint8_t state = fbx_bake_state(&take, &scene->models[i]);
        if (state == BONE_NOT_BAKED) {
            continue;
        }
        if (!baked->bone_states) {
            baked->bone_states = ARENA_NEW(memory, uint8_t, imported->bone_count);
        }
        if (!baked->bone_states) {
            return fail_memory(error);
        }
        const fbx_joint *joint = &rig->joints[i];
        baked->bone_states[joint->bone] = baked->bone_states[joint->bone - joint->has_helper] =
            state;
        if (state == BONE_BAKED) {
            fbx_restore_curves(&scene->graph.tree, &take, &scene->models[i]);
        }
    }
    return !scene->graph.tree.memory->failed || fail_memory(error);
}

static uint32_t copy_tracks(fln_track *to, const fln_clip_desc *from, const uint8_t *states,
                            bool baked)
{
    uint32_t count = 0;
    for (uint32_t index = 0; index < from->track_count; index++) {
        const fln_track *track = &from->tracks[index];
        if ((states[track->bone] == BONE_BAKED && track->channel != FLN_CHANNEL_MORPH) == baked) {
            to[count++] = *track;
        }
    }
    return count;
}

/* A take is sampled at the times of all its keys, so a bake's keys would change the tracks of other
 * bones a little. Those are taken from the original, and a second bake plays what the first did. */
static bool read_history(arena *memory, fbx_rig *rig, const fbx_morphs *morphs, uint32_t index,
                         imported_scene *imported, fln_error *error)
{
    baked_record *baked = &imported->baked[index];
    fln_clip_desc *clip = &imported->clips[index];
    fln_clip_desc original;
    baked->was_added = fbx_child(rig->scene->takes[index]->node, FBX_ADDED_RECORD) != NULL;
    if (!undo_bake(memory, rig, index, imported, error)) {
        return false;
    }
    if (!baked->bone_states) {
        return true;
    }
    if (!read_clip(memory, rig, morphs, index, imported, &original, error)) {
        return false;
    }
    fln_track *played =
        ARENA_NEW(memory, fln_track, (size_t)clip->track_count + original.track_count);
    fln_track *replaced = ARENA_NEW(memory, fln_track, original.track_count);
    if (!played || !replaced) {
        return fail_memory(error);
    }
    const uint32_t others = copy_tracks(played, &original, baked->bone_states, false);
    clip->track_count = others + copy_tracks(played + others, clip, baked->bone_states, true);
    clip->tracks = played;
    baked->originals = original;
    baked->originals.track_count = copy_tracks(replaced, &original, baked->bone_states, true);
    baked->originals.tracks = replaced;
    return true;
}

bool fbx_clips_read(arena *memory, fbx_rig *rig, imported_scene *imported, fln_error *error)
{
    const fbx_scene *scene = rig->scene;
    fbx_morphs *morphs = ARENA_NEW(memory, fbx_morphs, scene->model_count);
    imported->clip_count = scene->take_count;
    imported->clips = ARENA_NEW(memory, fln_clip_desc, scene->take_count);
    imported->baked = ARENA_NEW(memory, baked_record, scene->take_count);
    if (memory->failed) {
        return fail_memory(error);
    }
    for (uint32_t i = 0; i < scene->model_count; i++) {
        if (!fbx_morphs_read(memory, scene->models[i].object, &morphs[i], error)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < scene->take_count; i++) {
        if (!read_clip(memory, rig, morphs, i, imported, &imported->clips[i], error)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < scene->take_count; i++) {
        if (!read_history(memory, rig, morphs, i, imported, error)) {
            return false;
        }
    }
    return true;
}
