/* Turns a plan into keys: copied where both bones have the same axes, and sampled elsewhere. */
#include "retarget/grounding.h"
#include "retarget/root_motion.h"

#include "base/bounds.h"
#include "model/bind_frame.h"

#include <math.h>
#include <string.h>

enum { POSE_CHANNELS = 3 };

typedef struct key_maker {
    const retarget_plan *plan;
    arena *memory;
    fln_track *tracks; /* the copied ones, then the sampled ones */
    uint32_t copied_count;
    uint32_t track_count;
    float **sampled_values; /* 1 a track */
    uint32_t key_count;
    double *times;
    pose_correction *corrections; /* 1 a key */
    poser figure;
} key_maker;

static float *channel_of(fln_transform *transform, uint32_t channel)
{
    if (channel == FLN_CHANNEL_TRANSLATION) {
        return transform->translation;
    }
    return channel == FLN_CHANNEL_ROTATION ? transform->rotation : transform->scale;
}

static float parent_unit(const fln_rig *rig, int32_t bone, int axis)
{
    const int32_t parent = rig->parents[bone];
    return parent == FLN_NONE ? 1 : axis_length(&rig->rest_matrices[parent], axis);
}

/* A factor for a translation or scale, as one rig may be in centimetres under a scaled parent. */
static float unit_change(const retarget_plan *plan, int32_t bone, uint32_t channel, int axis)
{
    const fln_rig *from = plan->source->rig;
    const fln_rig *to = plan->target->rig;
    const int32_t source = plan->bones[bone].source;
    const float change =
        channel == FLN_CHANNEL_SCALE
            ? to->rest[bone].scale[axis] / from->rest[source].scale[axis]
            : plan->scale * parent_unit(from, source, axis) / parent_unit(to, bone, axis);
    return isfinite(change) && fabsf(change - 1) > 1e-4F ? change : 1;
}

static void convert_units(key_maker *maker, fln_track *track)
{
    const size_t count =
        (size_t)track->key_count * (track->interpolation == FLN_INTERPOLATION_CUBIC ? 9 : 3);
    float *values = ARENA_COPY(maker->memory, track->values, count);
    for (int axis = 0; values && axis < 3; axis++) {
        const float change = unit_change(maker->plan, track->bone, track->channel, axis);
        for (size_t index = (size_t)axis; index < count; index += 3) {
            values[index] *= change;
        }
    }
    track->values = values;
}

static bool has_morphs(const fln_asset *asset, int32_t bone, uint32_t count)
{
    for (uint32_t index = 0; index < asset->mesh_count; index++) {
        if (asset->meshes[index].bone == bone && asset->meshes[index].morph_count == count) {
            return true;
        }
    }
    return false;
}

static bool rests_alike(const float *a, const float *b, uint32_t channel, float size)
{
    if (channel == FLN_CHANNEL_ROTATION) {
        return quat_angle(a, b) < 1e-5;
    }
    const float tolerance = 1e-5F * (channel == FLN_CHANNEL_SCALE ? fabsf(a[0]) : size);
    return fabsf(a[0] - b[0]) <= tolerance && fabsf(a[1] - b[1]) <= tolerance &&
           fabsf(a[2] - b[2]) <= tolerance;
}

/* A clip's file may hold a pose in its resting bones and not key it. */
static void copy_rest_rotation(key_maker *maker, int32_t bone)
{
    static const double start = 0;
    const retarget_plan *plan = maker->plan;
    const float *rotation = plan->source->rig->rest[plan->bones[bone].source].rotation;
    if (!rests_alike(rotation, plan->target->rig->rest[bone].rotation, FLN_CHANNEL_ROTATION, 1)) {
        maker->tracks[maker->track_count++] = (fln_track){.size = sizeof(fln_track),
                                                          .bone = bone,
                                                          .channel = FLN_CHANNEL_ROTATION,
                                                          .width = 4,
                                                          .key_count = 1,
                                                          .times = &start,
                                                          .values = rotation};
    }
}

static void copy_track(key_maker *maker, int32_t bone, uint32_t channel)
{
    const retarget_plan *plan = maker->plan;
    const bone_plan *follower = &plan->bones[bone];
    const int32_t source = channel == FLN_CHANNEL_MORPH ? follower->namesake : follower->source;
    if (source == FLN_NONE) {
        return;
    }
    const fln_track *original = plan->tracks[track_slot(source, channel)];
    if (!original) {
        if (follower->copies && channel == FLN_CHANNEL_ROTATION) {
            copy_rest_rotation(maker, bone);
        }
        return;
    }
    const bool wanted = channel == FLN_CHANNEL_MORPH
                            ? has_morphs(plan->target->asset, bone, original->width)
                            : follower->copies && (channel != FLN_CHANNEL_TRANSLATION ||
                                                   follower->place == PLACE_AS_SOURCE);
    if (wanted) {
        fln_track *track = &maker->tracks[maker->track_count++];
        *track = *original;
        track->bone = bone;
        if (channel == FLN_CHANNEL_TRANSLATION || channel == FLN_CHANNEL_SCALE) {
            convert_units(maker, track);
        }
    }
}

/* A plan made from the bind pose must key each channel whose rest value differs from that pose. */
static bool rests_elsewhere(const retarget_plan *plan, int32_t bone, uint32_t channel)
{
    const fln_rig *planned = plan->target->rig;
    const fln_rig *rig = plan->target->asset->rig;
    return planned != rig && !rests_alike(channel_of(&planned->rest[bone], channel),
                                          channel_of(&rig->rest[bone], channel), channel,
                                          rig->size / parent_unit(rig, bone, 0));
}

static void list_tracks(key_maker *maker)
{
    const retarget_plan *plan = maker->plan;
    const int32_t bone_count = (int32_t)plan->target->rig->bone_count;
    for (int32_t bone = 0; bone < bone_count; bone++) {
        for (uint32_t channel = 0; channel < CHANNEL_COUNT; channel++) {
            copy_track(maker, bone, channel);
        }
    }
    maker->copied_count = maker->track_count;
    for (int32_t bone = 0; bone < bone_count; bone++) {
        for (uint32_t channel = 0; channel < POSE_CHANNELS; channel++) {
            if (is_sampled(&plan->bones[bone], channel) || rests_elsewhere(plan, bone, channel)) {
                maker->tracks[maker->track_count++] =
                    (fln_track){.size = sizeof(fln_track),
                                .bone = bone,
                                .channel = channel,
                                .width = channel == FLN_CHANNEL_ROTATION ? 4 : 3};
            }
        }
    }
}

static bool make_room_for_keys(key_maker *maker, fln_error *error)
{
    const fln_clip *clip = maker->plan->clip;
    const double fps = retarget_frame_rate(maker->plan);
    const double keys = ceil(clip->duration * fps - 1e-3) + 1;
    if (keys * (maker->track_count - maker->copied_count) > LIMIT_CLIP_KEYS) {
        return fail(error, FLN_ERROR_LIMIT, "%s: clip \"%s\" needs more than %u keys; cut it up",
                    clip->rig->name, clip->name, LIMIT_CLIP_KEYS);
    }
    maker->key_count = maker->track_count > maker->copied_count ? (uint32_t)keys : 0;
    maker->times = ARENA_NEW(maker->memory, double, maker->key_count);
    maker->corrections = ARENA_NEW(maker->memory, pose_correction, maker->key_count);
    for (uint32_t key = 0; !maker->memory->failed && key < maker->key_count; key++) {
        maker->corrections[key] = NO_CORRECTION;
        maker->times[key] = key + 1 < maker->key_count ? key / fps : clip->duration;
    }
    for (uint32_t index = maker->copied_count; index < maker->track_count; index++) {
        fln_track *track = &maker->tracks[index];
        maker->sampled_values[index] =
            ARENA_NEW(maker->memory, float, (size_t)maker->key_count * track->width);
        track->key_count = maker->key_count;
        track->times = maker->times;
        track->values = maker->sampled_values[index];
    }
    return !maker->memory->failed || fail_memory(error);
}

static void make_key(key_maker *maker, uint32_t key)
{
    poser_pose(&maker->figure, maker->times[key], &maker->corrections[key]);
    for (uint32_t index = maker->copied_count; index < maker->track_count; index++) {
        const fln_track *track = &maker->tracks[index];
        float *value = maker->sampled_values[index] + (size_t)key * track->width;
        memcpy(value, channel_of(&maker->figure.pose[track->bone], track->channel),
               track->width * sizeof *value);
        if (track->channel == FLN_CHANNEL_ROTATION && key > 0 &&
            glm_vec3_dot(value, value - 4) + value[3] * value[-1] < 0) {
            glm_vec3_negate(value);
            value[3] = -value[3];
        }
    }
}

static void drop_resting_tracks(key_maker *maker)
{
    const fln_rig *rig = maker->plan->target->asset->rig;
    uint32_t kept = maker->copied_count;
    for (uint32_t index = maker->copied_count; index < maker->track_count; index++) {
        const fln_track *track = &maker->tracks[index];
        const float *rest = channel_of(&rig->rest[track->bone], track->channel);
        const float size = rig->size / parent_unit(rig, track->bone, 0);
        bool rests = true;
        for (size_t key = 0; rests && key < track->key_count; key++) {
            rests = rests_alike(rest, track->values + key * track->width, track->channel, size);
        }
        if (!rests) {
            maker->tracks[kept++] = *track;
        }
    }
    maker->track_count = kept;
}

/* A bind pose on the first frame is no part of the motion, so it is corrected on its own. */
static bool find_corrections(key_maker *maker, const fln_progress *progress, fln_error *error)
{
    const retarget_plan *plan = maker->plan;
    const double fps = retarget_frame_rate(plan);
    const uint32_t cut = maker->key_count > 1 && clip_starts_with_bind_frame(plan->clip, 1 / fps);
    const uint32_t ends[] = {0, cut, maker->key_count};
    for (int part = 0; part < 2; part++) {
        key_span span = {.count = ends[part + 1] - ends[part],
                         .fps = fps,
                         .times = maker->times + ends[part],
                         .corrections = maker->corrections + ends[part]};
        if (span.count == 0) {
            continue;
        }
        span.loops = span_ends_meet(&span, plan, maker->memory);
        if ((!plan->by_name && !ground_keys(&maker->figure, &span, progress, error)) ||
            (plan->root_motion == FLN_ROOT_MOTION_STRIP &&
             !strip_travel(&maker->figure, &span, error))) {
            return false;
        }
    }
    return !maker->memory->failed || fail_memory(error);
}

static bool make_tracks(key_maker *maker, const fln_progress *progress, fln_error *error)
{
    const uint32_t target_count = maker->plan->target->rig->bone_count;
    arena *memory = maker->memory;
    maker->tracks = ARENA_NEW(memory, fln_track, (size_t)target_count * CHANNEL_COUNT);
    maker->sampled_values = ARENA_NEW(memory, float *, (size_t)target_count *CHANNEL_COUNT);
    maker->figure = poser_create(maker->plan, memory);
    if (memory->failed) {
        return fail_memory(error);
    }
    list_tracks(maker);
    maker->figure.copied = maker->tracks;
    maker->figure.copied_count = maker->copied_count;
    if (!make_room_for_keys(maker, error) || !find_corrections(maker, progress, error)) {
        return false;
    }
    for (uint32_t key = 0; key < maker->key_count; key++) {
        if (key % KEYS_BETWEEN_REPORTS == 0 &&
            !progress_report(progress, "retarget", (double)key / maker->key_count, error)) {
            return false;
        }
        make_key(maker, key);
    }
    drop_resting_tracks(maker);
    return true;
}

fln_clip *retarget_make_keys(const retarget_plan *plan, const char *name,
                             const fln_progress *progress, fln_error *error)
{
    SCRATCH_ARENA(scratch, plan->target->rig->base.context);
    key_maker maker = {.plan = plan, .memory = &scratch};
    if (!make_tracks(&maker, progress, error)) {
        return NULL;
    }
    const fln_clip_desc desc = {.size = sizeof desc,
                                .track_count = maker.track_count,
                                .name = name,
                                .tracks = maker.tracks,
                                .duration = plan->clip->duration,
                                .start = plan->clip->start,
                                .fps = plan->clip->fps};
    return clip_create(plan->target->asset->rig, &desc, error);
}
