/* A clip's rotations are slerped between keys, and FBX's are linear in Euler angles. So some times
 * always get a key, and others get one where the two interpolations would differ. Unless
 * keys between frames are asked for, all of those times are frames. */
#include "formats/fbx/keys.h"

#include "formats/fbx/times.h"
#include "model/helper_bones.h"
#include "model/transform.h"

#include <math.h>
#include <string.h>

#define TOLERANCE_DEGREES 0.002
#define TOLERANCE_METRES 1e-6
#define TOLERANCE_SCALE 1e-5
/* Euler angles that change by less than the first limit stay within the second of the slerp. */
#define SMALL_STEP_DEGREES 5.0
#define WOBBLE_DEGREES 0.5
#define SHORTEST_HALVED_SECONDS 2e-4

enum { PROBES = 3, MOST_HALVINGS = 5 };

typedef struct sample {
    double time;
    double values[FBX_KEYED_PARTS][3];
    bool kept[FBX_KEYED_PARTS];
} sample;

/* The tracks of the bone or its helper. Each may be NULL. */
typedef struct bone_tracks {
    fln_transform rest;
    const fln_track *tracks[FLN_CHANNEL_SCALE + 1];
} bone_tracks;

typedef struct converter {
    const fbx_take *take;
    const fbx_tracks *tracks;
    int32_t index; /* in the rig */
    fbx_motion motion;
    bone_tracks own;
    bone_tracks helper;
    float length_scale;
    bool is_new_take;
    bool between_frames;
    fbx_curve scale[3]; /* of a new take */
    bool written[FBX_KEYED_PARTS];
    bool leaves_source_path;
    buffer *samples;
} converter;

static bone_tracks find_tracks(const fln_rig *rig, const fln_track *const *tracks, int32_t bone)
{
    bone_tracks found = {.rest = bone == FLN_NONE ? TRANSFORM_IDENTITY : rig->rest[bone]};
    for (uint32_t channel = 0; channel < COUNT_OF(found.tracks) && bone != FLN_NONE; channel++) {
        found.tracks[channel] = tracks[track_slot(bone, channel)];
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

/* Loading took the parent's scale out of a model that does not inherit it; this puts it back. */
static void baked_scale(const converter *bone, double time, double scale[3])
{
    const fbx_tracks *tracks = bone->tracks;
    const fbx_scene *scene = bone->take->scene;
    scale[0] = scale[1] = scale[2] = 1;
    for (int32_t at = bone->index; at != FLN_NONE && tracks->match->models[at] != FLN_NONE;
         at = bone_parent_past_helper(tracks->rig, at)) {
        const fbx_model *model = &scene->models[tracks->match->models[at]];
        const bone_tracks own = find_tracks(tracks->rig, tracks->all, at);
        const bone_tracks helper =
            find_tracks(tracks->rig, tracks->all, fbx_match_helper(tracks->match, tracks->rig, at));
        const fln_transform local =
            fbx_to_file(scene, model->parent == FLN_NONE, sample_tracks(&own, time));
        const fln_transform undoing = sample_tracks(&helper, time);
        for (int axis = 0; axis < 3; axis++) {
            scale[axis] *= (double)(local.scale[axis] * undoing.scale[axis]);
        }
        if (model->inheritance != FBX_INHERIT_NO_PARENT_SCALE) {
            return;
        }
    }
}

static double largest_difference(const double a[3], const double b[3])
{
    return fmax(fmax(fabs(a[0] - b[0]), fabs(a[1] - b[1])), fabs(a[2] - b[2]));
}

static double tolerance_of(const converter *bone, fbx_part part)
{
    return part == FBX_ROTATION  ? TOLERANCE_DEGREES
           : part == FBX_SCALING ? TOLERANCE_SCALE
                                 : TOLERANCE_METRES / bone->take->scene->metres_per_unit;
}

/* The first sample's angles lie near the source's, and each other's near those before it. A model
 * with pivots needs another translation to stay in place when it turns or is scaled. */
static sample take_sample(converter *bone, const sample *previous, double time, bool kept)
{
    const fbx_model *model = bone->motion.model;
    const fln_transform baked = baked_transform(bone, time);
    sample result = {.time = time, .kept = {kept, kept, kept}};
    fbx_parts source;
    fbx_motion_sample(&bone->motion, bone->take->start + time, &source);
    for (int axis = 0; axis < 3 && bone->scale[axis].key_count > 0; axis++) {
        source.values[FBX_SCALING][axis] =
            fbx_curve_value(&bone->scale[axis], bone->take->start + time);
    }
    fbx_parts parts = source;
    if (bone->written[FBX_SCALING]) {
        baked_scale(bone, time, parts.values[FBX_SCALING]);
    }
    if (bone->written[FBX_ROTATION]) {
        if (previous) {
            memcpy(parts.values[FBX_ROTATION], previous->values[FBX_ROTATION], sizeof(double[3]));
        }
        fbx_model_set_rotation(model, baked.rotation, &parts);
    }
    if (bone->written[FBX_TRANSLATION] || bone->is_new_take) {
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

/* Over a turn of a radians, linear Euler angles stray from the slerp by up to a * a / 8, which is
 * accepted. Near gimbal lock they stray much further, and the bone wobbles between frames. */
static bool wobbles(converter *bone, const sample *from, const sample *to)
{
    const double *start = from->values[FBX_ROTATION];
    const double *end = to->values[FBX_ROTATION];
    if (largest_difference(start, end) < SMALL_STEP_DEGREES ||
        to->time - from->time < SHORTEST_HALVED_SECONDS) {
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
    if (bone->between_frames && halvings < MOST_HALVINGS && bone->written[FBX_ROTATION] &&
        wobbles(bone, last, &next)) {
        advance(bone, last, (last->time + time) / 2, false, halvings + 1);
        advance(bone, last, time, kept, halvings + 1);
        return;
    }
    *last = next;
    buffer_append(bone->samples, last, sizeof *last);
}

/* The `optional` times are looked at only between keys that lie more than `gap` apart. */
static void take_samples(converter *bone, const fbx_times *keys, const fbx_times *optional,
                         double gap)
{
    sample last = take_sample(bone, NULL, 0, true);
    const double *next = optional->values;
    buffer_append(bone->samples, &last, sizeof last);
    for (uint32_t key = 1; key < keys->count; key++) {
        const double time = keys->values[key];
        const bool sparse = time - last.time > gap + FBX_SAME_TIME_SECONDS;
        for (; *next < time - FBX_SAME_TIME_SECONDS; next++) {
            if (sparse && *next > last.time + FBX_SAME_TIME_SECONDS) {
                advance(bone, &last, *next, false, 0);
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

static void keep_ends_if_still(sample *samples, size_t count, fbx_part part, double tolerance)
{
    for (size_t i = 1; i < count; i++) {
        if (largest_difference(samples[i].values[part], samples->values[part]) > tolerance / 2) {
            return;
        }
    }
    for (size_t i = 1; i + 1 < count; i++) {
        samples[i].kept[part] = false;
    }
}

static fbx_keys choose_keys(const converter *bone, fbx_part part, const double skipped[2])
{
    sample *samples = (sample *)(void *)bone->samples->data;
    const size_t count = bone->samples->size / sizeof(sample);
    const double first = skipped[0] - 2 * FBX_SAME_TIME_SECONDS;
    const double last = bone->take->duration - skipped[1] + 2 * FBX_SAME_TIME_SECONDS;
    fbx_keys chosen = {.keys = ARENA_NEW(bone->take->memory, fbx_vector_key, count)};
    if (bone->is_new_take) {
        keep_ends_if_still(samples, count, part, tolerance_of(bone, part));
    }
    for (size_t from = 0, to = 1; to < count; to++) {
        if (samples[to].kept[part]) {
            keep_what_strays(&samples[from], &samples[to], part, tolerance_of(bone, part));
            from = to;
        }
    }
    for (size_t i = 0; i < count && chosen.keys; i++) {
        if (samples[i].kept[part] && samples[i].time >= first && samples[i].time <= last) {
            fbx_vector_key *key = &chosen.keys[chosen.count++];
            key->time = bone->take->start + samples[i].time;
            memcpy(key->value, samples[i].values[part], sizeof key->value);
        }
    }
    return chosen;
}

static void note_written(converter *bone, const bone_tracks *written, buffer *times)
{
    bone->written[FBX_TRANSLATION] |= written->tracks[FLN_CHANNEL_TRANSLATION] != NULL;
    bone->written[FBX_ROTATION] |= written->tracks[FLN_CHANNEL_ROTATION] != NULL;
    bone->written[FBX_SCALING] |= written->tracks[FLN_CHANNEL_SCALE] && !bone->is_new_take;
    for (size_t channel = 0; channel < COUNT_OF(written->tracks); channel++) {
        fbx_times_add_track(times, written->tracks[channel]);
    }
}

static bool varies(const bone_tracks *bone)
{
    for (size_t channel = 0; channel < COUNT_OF(bone->tracks); channel++) {
        if (bone->tracks[channel] && bone->tracks[channel]->key_count > 1) {
            return true;
        }
    }
    return false;
}

/* A curve that repeats has no keys of its own for the times that it fills. */
static bool is_extrapolated(const converter *bone)
{
    const fbx_part last = bone->written[FBX_SCALING] ? FBX_SCALING : FBX_ROTATION;
    for (fbx_part part = 0; part <= last; part++) {
        const fbx_channel *channel = &bone->motion.channels[part];
        for (uint32_t i = 0; i < 3 * channel->input_count; i++) {
            const fbx_curve *curve = &channel->inputs[i / 3].curves[i % 3];
            if (curve->key_count > 0 && (curve->before.mode != 'C' || curve->after.mode != 'C')) {
                return true;
            }
        }
    }
    return false;
}

static bool convert(converter made, const fbx_tracks *tracks, int32_t bone,
                    fbx_keys keys[FBX_KEYED_PARTS], fln_error *error)
{
    const fbx_take *take = made.take;
    SCRATCH_BUFFER(samples, take->memory->context);
    SCRATCH_BUFFER(key_times, take->memory->context);
    SCRATCH_BUFFER(frame_times, take->memory->context);
    const int32_t helper = fbx_match_helper(tracks->match, tracks->rig, bone);
    const bone_tracks written[] = {find_tracks(tracks->rig, tracks->written, bone),
                                   find_tracks(tracks->rig, tracks->written, helper)};
    const double ends[2] = {tracks->skipped[0], take->duration - tracks->skipped[1]};
    fbx_times times;
    fbx_times frames;
    made.tracks = tracks;
    made.index = bone;
    made.own = find_tracks(tracks->rig, tracks->all, bone);
    made.helper = find_tracks(tracks->rig, tracks->all, helper);
    made.length_scale = tracks->match->length_scales[bone];
    made.between_frames = tracks->between_frames;
    made.samples = &samples;
    note_written(&made, &written[0], &key_times);
    note_written(&made, &written[1], &key_times);
    if (made.is_new_take && !made.between_frames) {
        key_times.size = 0;
    }
    buffer_append(&key_times, ends, sizeof ends);
    if (!made.is_new_take || varies(&made.own) || varies(&made.helper) ||
        made.scale->key_count > 0) {
        fbx_times_add_even(&frame_times, take, tracks->fps, tracks->skipped[0]);
    }
    if (!fbx_motion_read(take, &take->scene->models[tracks->match->models[bone]], &made.motion,
                         error) ||
        !fbx_times_finish(&key_times, take, take->memory, &times, error) ||
        !fbx_times_finish(&frame_times, take, take->memory, &frames, error)) {
        return false;
    }
    if (made.is_new_take) {
        take_samples(&made, &frames, &times, 0);
    } else {
        take_samples(&made, &times, &frames, 1 / tracks->fps);
    }
    if (samples.failed) {
        return fail_memory(error);
    }
    const double *skipped = is_extrapolated(&made) ? (double[2]){0} : tracks->skipped;
    made.written[FBX_TRANSLATION] |= made.leaves_source_path;
    for (fbx_part part = FBX_TRANSLATION; part <= FBX_SCALING; part++) {
        keys[part] = made.written[part] ? choose_keys(&made, part, skipped) : (fbx_keys){0};
    }
    return !take->memory->failed || fail_memory(error);
}

bool fbx_keys_for_bake(const fbx_take *take, const fbx_tracks *tracks, int32_t bone,
                       fbx_keys keys[FBX_KEYED_PARTS], fln_error *error)
{
    return convert((converter){.take = take}, tracks, bone, keys, error);
}

bool fbx_keys_for_new_take(const fbx_take *take, const fbx_tracks *tracks, int32_t bone,
                           const fbx_keys *scale, bool keys_translation,
                           fbx_keys keys[FBX_KEYED_PARTS], fln_error *error)
{
    converter made = {.take = take, .is_new_take = true, .written = {keys_translation, true}};
    for (int axis = 0; axis < 3; axis++) {
        made.scale[axis] = fbx_keys_to_curve(take->memory, scale, axis);
    }
    return take->memory->failed ? fail_memory(error) : convert(made, tracks, bone, keys, error);
}

fbx_curve fbx_keys_to_curve(arena *memory, const fbx_keys *keys, int axis)
{
    fbx_curve curve = {.keys = ARENA_NEW(memory, fbx_key, keys->count)};
    for (; curve.keys && curve.key_count < keys->count; curve.key_count++) {
        const fbx_vector_key *key = &keys->keys[curve.key_count];
        curve.keys[curve.key_count] = fbx_linear_key(key->time, key->value[axis]);
    }
    return curve;
}
