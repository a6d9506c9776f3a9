/* Converts a clip to the T-pose skeleton; declared in t_pose.h. */
#include "bake/vrma/t_pose.h"

#include "base/bounds.h"
#include "base/buffer.h"
#include "model/bake_history.h"
#include "model/key_times.h"
#include "model/transform.h"

#include <math.h>
#include <string.h>

/* Keys closer than this (seconds) are merged. */
static const double SAME_TIME = 1e-5;
/* A track that varies by no more than this, in metres or as a quaternion, is still. */
static const float STILL = 1e-5F;

typedef struct converter {
    const t_pose *pose;
    const fln_rig *rig;
    arena *memory;
    double fps;
    bool between_frames;
    uint32_t key_count;
    double *times;
    fln_transform *local; /* these two have one entry a bone of the character */
    matrix *placed;
    float (*undo_rest)[4]; /* the others have one a bone of the T-pose */
    fln_transform *world;
    fln_track *tracks; /* and here two: translation and rotation */
} converter;

static bool choose_times(converter *work, const fln_clip *clip)
{
    SCRATCH_BUFFER(all, work->memory->context);
    const double fps = work->fps;
    for (uint32_t frame = 0; frame / fps < clip->duration; frame++) {
        buffer_append(&all, &(double){frame / fps}, sizeof(double));
    }
    buffer_append(&all, &clip->duration, sizeof(double));
    for (uint32_t track = 0; work->between_frames && track < clip->track_count; track++) {
        buffer_append(&all, clip->tracks[track].times,
                      clip->tracks[track].key_count * sizeof(double));
    }
    const size_t count = all.size / sizeof(double);
    double *times = all.failed ? NULL : arena_copy(work->memory, all.data, count, sizeof(double));
    if (!times) {
        return false;
    }
    key_times_sort(times, count);
    for (size_t i = 0; i < count; i++) {
        const bool is_new =
            work->key_count == 0 || times[i] > times[work->key_count - 1] + SAME_TIME;
        if (is_new && times[i] >= 0 && times[i] <= clip->duration) {
            times[work->key_count++] = times[i];
        }
    }
    work->times = times;
    return true;
}

static void invert(const float rotation[4], float result[4])
{
    memcpy(result, (float[]){-rotation[0], -rotation[1], -rotation[2], rotation[3]},
           sizeof(float[4]));
}

static fln_transform faced_forward(const t_pose *pose, const matrix *placed)
{
    fln_transform result;
    transform_from_matrix(placed->values, &result);
    quat_rotate(pose->facing, result.translation, result.translation);
    quat_multiply(pose->facing, result.rotation, result.rotation);
    return result;
}

static void prepare_bones(const converter *work)
{
    const t_pose *pose = work->pose;
    for (uint32_t bone = 0; bone < pose->bone_count; bone++) {
        fln_transform rest =
            faced_forward(pose, &pose->source->rest_matrices[pose->bones[bone].source]);
        quat_multiply(pose->bones[bone].raised, rest.rotation, rest.rotation);
        invert(rest.rotation, work->undo_rest[bone]);
        for (uint32_t channel = 0; channel <= FLN_CHANNEL_ROTATION; channel++) {
            const uint32_t width = channel == FLN_CHANNEL_ROTATION ? 4 : 3;
            work->tracks[2 * bone + channel] = (fln_track){
                .size = sizeof(fln_track),
                .bone = (int32_t)bone,
                .channel = channel,
                .width = width,
                .key_count = work->key_count,
                .times = work->times,
                .values = ARENA_NEW(work->memory, float, (size_t)width * work->key_count)};
        }
    }
}

static void convert_key(const converter *work, const fln_clip *clip, size_t key)
{
    const t_pose *pose = work->pose;
    clip_sample(clip, work->times[key], work->local);
    rig_matrices(pose->source, work->local, work->placed);
    for (size_t bone = 0; bone < pose->bone_count; bone++) {
        fln_transform *own = &work->world[bone];
        *own = faced_forward(pose, &work->placed[pose->bones[bone].source]);
        quat_multiply(own->rotation, work->undo_rest[bone], own->rotation);
        fln_transform above =
            bone == 0 ? TRANSFORM_IDENTITY : work->world[pose->bones[bone].parent];
        float *translation = (float *)work->tracks[2 * bone].values + 3 * key;
        float *rotation = (float *)work->tracks[2 * bone + 1].values + 4 * key;
        invert(above.rotation, above.rotation);
        glm_vec3_sub(own->translation, above.translation, translation);
        quat_rotate(above.rotation, translation, translation);
        quat_multiply(above.rotation, own->rotation, rotation);
        quat_normalize(rotation);
    }
}

static bool stays_at(const fln_track *track, const float *value)
{
    for (size_t i = 0; i < track_float_count(track); i++) {
        if (fabsf(track->values[i] - value[i % track->width]) > STILL) {
            return false;
        }
    }
    return true;
}

/* A player leaves a part of the humanoid as it was if that has no track, so those all have one. */
static uint32_t keep_needed_tracks(const converter *work)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < 2 * work->pose->bone_count; i++) {
        fln_track track = work->tracks[i];
        const fln_transform *rest = &work->rig->rest[track.bone];
        const bool turns = track.channel == FLN_CHANNEL_ROTATION;
        if ((uint32_t)track.bone < work->pose->part_count
                ? turns || track.bone == 0
                : !stays_at(&track, turns ? rest->rotation : rest->translation)) {
            track.key_count = stays_at(&track, track.values) ? 1 : track.key_count;
            work->tracks[count++] = track;
        }
    }
    return count;
}

static bool convert_keys(converter *work, const fln_clip *clip, fln_error *error)
{
    if (work->memory->failed || !choose_times(work, clip)) {
        return fail_memory(error);
    }
    if ((uint64_t)work->key_count * work->pose->bone_count > LIMIT_CLIP_KEYS) {
        return fail(error, FLN_ERROR_LIMIT, "clip \"%s\" would pass the limit of %u keys; split it",
                    clip->name, LIMIT_CLIP_KEYS);
    }
    prepare_bones(work);
    for (size_t key = 0; !work->memory->failed && key < work->key_count; key++) {
        convert_key(work, clip, key);
    }
    return !work->memory->failed || fail_memory(error);
}

static fln_clip *convert(const t_pose *pose, const fln_rig *rig, const fln_clip *clip, double fps,
                         bool between_frames, fln_error *error)
{
    SCRATCH_ARENA(scratch, rig->base.context);
    converter work = {.pose = pose,
                      .rig = rig,
                      .memory = &scratch,
                      .fps = fps,
                      .between_frames = between_frames,
                      .local = ARENA_NEW(&scratch, fln_transform, pose->source->bone_count),
                      .placed = ARENA_NEW(&scratch, matrix, pose->source->bone_count),
                      .undo_rest = arena_allocate(&scratch, pose->bone_count, sizeof(float[4])),
                      .world = ARENA_NEW(&scratch, fln_transform, pose->bone_count),
                      .tracks = ARENA_NEW(&scratch, fln_track, 2 * (size_t)pose->bone_count)};
    if (!convert_keys(&work, clip, error)) {
        return NULL;
    }
    const fln_clip_desc desc = {.size = sizeof desc,
                                .track_count = keep_needed_tracks(&work),
                                .name = clip->name,
                                .tracks = work.tracks,
                                .duration = clip->duration,
                                .fps = clip->fps};
    return clip_create(rig, &desc, error);
}

/* The baked bones come from a conversion of their own, so that the times of a bake's keys are not
 * given to every bone. */
fln_clip *t_pose_clip(const t_pose *pose, const fln_rig *rig, const fln_clip *clip, double fps,
                      bool between_frames, fln_error *error)
{
    SCRATCH_ARENA(scratch, rig->base.context);
    uint8_t *states = ARENA_NEW(&scratch, uint8_t, pose->bone_count);
    if (!states) {
        fail_memory(error);
        return NULL;
    }
    for (uint32_t bone = 0; bone < pose->bone_count; bone++) {
        states[bone] = clip_bone_state(clip, pose->bones[bone].source);
    }
    const fln_clip *original = clip_unbaked(clip);
    const double own_fps = original->fps > 0 ? fmin(original->fps, LIMIT_FPS) : fps;
    const fln_clip *unbaked = convert(pose, rig, original, own_fps, between_frames, error);
    const fln_clip *baked = unbaked ? convert(pose, rig, clip, fps, between_frames, error) : NULL;
    fln_clip *result = baked ? clip_with_originals(unbaked, baked, states, error) : NULL;
    if (result) {
        result =
            object_finish_creating(result, clip_set_history(result, unbaked, states, error), error);
    }
    object_release(baked);
    object_release(unbaked);
    return result;
}
