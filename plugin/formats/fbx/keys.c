/* A bake's rotations follow arcs between keys, and FBX's follow straight lines through Euler
 * angles. So the bake's keys are kept, and others are added where the two would part. */
#include "formats/fbx/keys.h"

#include "formats/fbx/times.h"
#include "model/helper_bones.h"
#include "model/transform.h"

#include <math.h>
#include <string.h>

#define TOLERANCE_DEGREES 0.002
#define TOLERANCE_METRES 1e-6
/* Angles that change by less than the first cannot stray from the arc by the second. */
#define SMALL_STEP_DEGREES 5.0
#define WOBBLE_DEGREES 0.5

enum { WRITTEN_PARTS = 2, PROBES = 3, MOST_HALVINGS = 5 };

typedef struct sample {
    double time;
    double values[WRITTEN_PARTS][3];
    bool kept[WRITTEN_PARTS];
} sample;

/* The tracks of the bone or its helper. Each may be NULL. */
typedef struct bone_tracks {
    fln_transform rest;
    const fln_track *tracks[FLN_CHANNEL_SCALE + 1];
} bone_tracks;

typedef struct converter {
    const fbx_take *take;
    fbx_motion motion;
    bone_tracks own;
    bone_tracks helper;
    float length_scale;
    bool simulated[WRITTEN_PARTS];
    bool leaves_source_path;
    buffer *samples;
} converter;

static bone_tracks find_tracks(const fln_clip *clip, int32_t bone)
{
    bone_tracks found = {.rest = bone == FLN_NONE ? TRANSFORM_IDENTITY : clip->rig->rest[bone]};
    for (uint32_t channel = 0; channel < COUNT_OF(found.tracks) && bone != FLN_NONE; channel++) {
        found.tracks[channel] = clip_find_track(clip, bone, channel);
    }
    return found;
}

static fln_transform sample_tracks(const bone_tracks *bone, double time)
{
    fln_transform transform = bone->rest;
    float *const values[] = {[FLN_CHANNEL_TRANSLATION] = transform.translation,
                             [FLN_CHANNEL_ROTATION] = transform.rotation,
                             [FLN_CHANNEL_SCALE] = transform.scale};
    for (size_t channel = 0; channel < COUNT_OF(values); channel++) {
        if (bone->tracks[channel]) {
            track_sample(bone->tracks[channel], time, values[channel]);
        }
    }
    return transform;
}

static fln_transform baked_transform(const converter *bone, double time)
{
    fln_transform helper = sample_tracks(&bone->helper, time);
    fln_transform local = sample_tracks(&bone->own, time);
    glm_vec3_mul(helper.scale, local.translation, local.translation);
    quat_rotate(helper.rotation, local.translation, local.translation);
    glm_vec3_add(helper.translation, local.translation, local.translation);
    glm_vec3_scale(local.translation, bone->length_scale, local.translation);
    quat_multiply(helper.rotation, local.rotation, local.rotation);
    return fbx_to_file(bone->take->scene, bone->motion.model->parent == FLN_NONE, local);
}

static double largest_difference(const double a[3], const double b[3])
{
    return fmax(fmax(fabs(a[0] - b[0]), fabs(a[1] - b[1])), fabs(a[2] - b[2]));
}

static double tolerance_of(const converter *bone, fbx_part part)
{
    return part == FBX_ROTATION ? TOLERANCE_DEGREES
                                : TOLERANCE_METRES / bone->take->scene->metres_per_unit;
}

/* The first sample's angles lie near the source's, and each other's near those before it. A model
 * with pivots needs another translation to stay in place when it turns. */
static sample take_sample(converter *bone, const sample *previous, double time, bool kept)
{
    const fbx_model *model = bone->motion.model;
    const fln_transform baked = baked_transform(bone, time);
    sample result = {.time = time, .kept = {kept, kept}};
    fbx_parts source;
    fbx_motion_sample(&bone->motion, bone->take->start + time, &source);
    fbx_parts parts = source;
    if (bone->simulated[FBX_ROTATION]) {
        if (previous) {
            memcpy(parts.values[FBX_ROTATION], previous->values[FBX_ROTATION], sizeof(double[3]));
        }
        fbx_model_set_rotation(model, baked.rotation, &parts);
    }
    if (bone->simulated[FBX_TRANSLATION]) {
        fbx_model_set_translation(model, baked.translation, &parts);
    } else {
        fbx_model_keep_origin(model, &source, &parts);
    }
    bone->leaves_source_path |=
        largest_difference(parts.values[FBX_TRANSLATION], source.values[FBX_TRANSLATION]) >
        tolerance_of(bone, FBX_TRANSLATION);
    memcpy(result.values, parts.values, sizeof result.values);
    return result;
}

static void interpolate(const sample *from, const sample *to, fbx_part part, double time,
                        double value[3])
{
    const double share = (time - from->time) / (to->time - from->time);
    for (int axis = 0; axis < 3; axis++) {
        value[axis] = from->values[part][axis] * (1 - share) + to->values[part][axis] * share;
    }
}

static double degrees_between(const converter *bone, const double a[3], const double b[3])
{
    float first[4];
    float second[4];
    fbx_euler_to_quat(a, bone->motion.model->order, first);
    fbx_euler_to_quat(b, bone->motion.model->order, second);
    return quat_angle(first, second) * 180 / GLM_PI;
}

/* Over a turn of a radians, straight angles stray by up to a * a / 8 anywhere, which animators
 * expect. Near gimbal lock they stray much further, and the bone wobbles between frames. */
static bool wobbles(converter *bone, const sample *from, const sample *to)
{
    const double *start = from->values[FBX_ROTATION];
    const double *end = to->values[FBX_ROTATION];
    if (largest_difference(start, end) < SMALL_STEP_DEGREES) {
        return false;
    }
    const double turn = degrees_between(bone, start, end);
    const double allowed = fmax(WOBBLE_DEGREES, turn * turn / 4 * GLM_PI / 180);
    for (int probe = 1; probe <= PROBES; probe++) {
        const double time = from->time + (to->time - from->time) * probe / (PROBES + 1);
        const sample baked = take_sample(bone, from, time, false);
        double straight[3];
        interpolate(from, to, FBX_ROTATION, time, straight);
        if (degrees_between(bone, straight, baked.values[FBX_ROTATION]) > allowed) {
            return true;
        }
    }
    return false;
}

static void advance(converter *bone, sample *last, double time, bool kept, int halvings)
{
    const sample next = take_sample(bone, last, time, kept);
    if (halvings < MOST_HALVINGS && bone->simulated[FBX_ROTATION] && wobbles(bone, last, &next)) {
        advance(bone, last, (last->time + time) / 2, false, halvings + 1);
        advance(bone, last, time, kept, halvings + 1);
        return;
    }
    *last = next;
    buffer_append(bone->samples, last, sizeof *last);
}

/* Frames are looked at only between keys that lie more than a frame apart. */
static void take_samples(converter *bone, const fbx_times *keys, const fbx_times *frames)
{
    const double frame_length = 1 / bone->take->scene->fps;
    sample last = take_sample(bone, NULL, 0, true);
    uint32_t frame = 0;
    buffer_append(bone->samples, &last, sizeof last);
    for (uint32_t key = 1; key < keys->count; key++) {
        const double time = keys->values[key];
        const bool sparse = time - last.time > frame_length + FBX_SAME_TIME_SECONDS;
        for (; frames->values[frame] < time - FBX_SAME_TIME_SECONDS; frame++) {
            if (sparse && frames->values[frame] > last.time + FBX_SAME_TIME_SECONDS) {
                advance(bone, &last, frames->values[frame], false, 0);
            }
        }
        advance(bone, &last, time, true, 0);
    }
}

static void keep_what_strays(sample *from, sample *to, fbx_part part, double tolerance)
{
    for (const sample *inner = from + 1; inner < to; inner++) {
        double straight[3];
        interpolate(from, to, part, inner->time, straight);
        if (largest_difference(straight, inner->values[part]) > tolerance) {
            sample *middle = from + (to - from) / 2;
            middle->kept[part] = true;
            keep_what_strays(from, middle, part, tolerance);
            keep_what_strays(middle, to, part, tolerance);
            return;
        }
    }
}

static fbx_keys choose_keys(const converter *bone, fbx_part part)
{
    sample *samples = (sample *)(void *)bone->samples->data;
    const size_t count = bone->samples->size / sizeof(sample);
    fbx_keys chosen = {.keys = ARENA_NEW(bone->take->memory, fbx_vector_key, count)};
    for (size_t from = 0, to = 1; to < count; to++) {
        if (samples[to].kept[part]) {
            keep_what_strays(&samples[from], &samples[to], part, tolerance_of(bone, part));
            from = to;
        }
    }
    for (size_t i = 0; i < count && chosen.keys; i++) {
        if (samples[i].kept[part]) {
            fbx_vector_key *key = &chosen.keys[chosen.count++];
            key->time = bone->take->start + samples[i].time;
            memcpy(key->value, samples[i].values[part], sizeof key->value);
        }
    }
    return chosen;
}

static void note_simulated(converter *bone, const bone_tracks *simulated, buffer *times)
{
    static const uint32_t channels[WRITTEN_PARTS] = {
        [FBX_TRANSLATION] = FLN_CHANNEL_TRANSLATION, [FBX_ROTATION] = FLN_CHANNEL_ROTATION};
    for (int part = 0; part < WRITTEN_PARTS; part++) {
        const fln_track *track = simulated->tracks[channels[part]];
        if (track) {
            bone->simulated[part] = true;
            buffer_append(times, track->times, track->key_count * sizeof(double));
        }
    }
}

bool fbx_keys_make(const fbx_take *take, const fbx_baked_clip *clip, const fbx_match *match,
                   int32_t bone, fbx_keys keys[2], fln_error *error)
{
    SCRATCH_BUFFER(samples, take->memory->context);
    SCRATCH_BUFFER(key_times, take->memory->context);
    SCRATCH_BUFFER(frame_times, take->memory->context);
    const int32_t helper = bone_helper(clip->whole->rig, bone);
    const bone_tracks simulated[] = {find_tracks(clip->simulated, bone),
                                     find_tracks(clip->simulated, helper)};
    converter made = {.take = take,
                      .own = find_tracks(clip->whole, bone),
                      .helper = find_tracks(clip->whole, helper),
                      .length_scale = match->length_scales[bone],
                      .samples = &samples};
    fbx_times times;
    fbx_times frames;
    note_simulated(&made, &simulated[0], &key_times);
    note_simulated(&made, &simulated[1], &key_times);
    fbx_times_add_frames(&frame_times, take);
    if (!fbx_motion_read(take, &take->scene->models[match->models[bone]], &made.motion, error) ||
        !fbx_times_finish(&key_times, take, take->memory, &times, error) ||
        !fbx_times_finish(&frame_times, take, take->memory, &frames, error)) {
        return false;
    }
    take_samples(&made, &times, &frames);
    const bool moves = made.simulated[FBX_TRANSLATION] || made.leaves_source_path;
    if (samples.failed) {
        return fail_memory(error);
    }
    keys[FBX_TRANSLATION] = moves ? choose_keys(&made, FBX_TRANSLATION) : (fbx_keys){0};
    keys[FBX_ROTATION] =
        made.simulated[FBX_ROTATION] ? choose_keys(&made, FBX_ROTATION) : (fbx_keys){0};
    return !take->memory->failed || fail_memory(error);
}
