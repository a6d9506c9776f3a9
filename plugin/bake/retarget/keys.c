/* Turns a plan into keys: copied where both bones have the same axes, and sampled elsewhere. */
#include "bake/retarget/plan.h"

#include "base/bounds.h"

#include <cglm/affine.h>

#include <math.h>
#include <string.h>

#define FALLBACK_FPS 60.0

enum { POSE_CHANNELS = 3, CHANNELS = 4, KEYS_BETWEEN_REPORTS = 256 };

typedef struct key_maker {
    const retarget_plan *plan;
    arena *memory;
    fln_track *tracks; /* the copied ones, then the sampled ones */
    uint32_t copied_count;
    uint32_t track_count;
    float **sampled_values; /* 1 a track */
    uint32_t key_count;
    double *times;
    fln_transform *source_pose;
    matrix *source_matrices;
    fln_transform *pose;
    matrix *matrices;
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

/* What to multiply a translation or scale by, since one rig may count in centimetres under a
 * scaled parent. */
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
    const fln_track *original = clip_find_track(plan->clip, follower->source, channel);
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

static bool is_sampled(const retarget_plan *plan, const bone_plan *follower, uint32_t channel)
{
    if (channel == FLN_CHANNEL_TRANSLATION) {
        return follower->turns && follower->place != PLACE_AT_REST;
    }
    return follower->turns && (channel == FLN_CHANNEL_ROTATION || plan->by_name);
}

static void list_tracks(key_maker *maker)
{
    const retarget_plan *plan = maker->plan;
    const int32_t bone_count = (int32_t)plan->target->rig->bone_count;
    for (int32_t bone = 0; plan->by_name && bone < bone_count; bone++) {
        for (uint32_t channel = 0; plan->bones[bone].source != FLN_NONE && channel < CHANNELS;
             channel++) {
            copy_track(maker, bone, channel);
        }
    }
    maker->copied_count = maker->track_count;
    for (int32_t bone = 0; bone < bone_count; bone++) {
        for (uint32_t channel = 0; channel < POSE_CHANNELS; channel++) {
            if (is_sampled(plan, &plan->bones[bone], channel)) {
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
    const double fps = clip->fps > 0 ? clip->fps : FALLBACK_FPS;
    const double keys = ceil(clip->duration * fps - 1e-3) + 1;
    if (keys * (maker->track_count - maker->copied_count) > LIMIT_CLIP_KEYS) {
        return fail(error, FLN_ERROR_LIMIT, "%s: clip \"%s\" needs more than %u keys; cut it up",
                    clip->rig->name, clip->name, LIMIT_CLIP_KEYS);
    }
    maker->key_count = maker->track_count > maker->copied_count ? (uint32_t)keys : 0;
    maker->times = ARENA_NEW(maker->memory, double, maker->key_count);
    for (uint32_t key = 0; maker->times && key < maker->key_count; key++) {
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

/* How a bone has moved from rest: `now` times the inverse of `rest`. False if it has no size. */
static bool change_from_rest(matrix *now, matrix *rest, matrix *change)
{
    glm_mat4_inv(rest->columns, change->columns);
    glm_mat4_mul(now->columns, change->columns, change->columns);
    return floats_are_finite(change->values, 16);
}

static void parent_matrix(const fln_rig *rig, const matrix *matrices, int32_t bone, matrix *parent)
{
    if (rig->parents[bone] == FLN_NONE) {
        glm_mat4_identity(parent->columns);
    } else {
        *parent = matrices[rig->parents[bone]];
    }
}

/* The axes of a matrix at unit length, which keeps a mirror and drops the scale. */
static void bare_axes(const matrix *placed, mat4 axes)
{
    glm_mat4_identity(axes);
    for (int axis = 0; axis < 3; axis++) {
        memcpy(axes[axis], placed->columns[axis], sizeof(vec3));
        glm_vec3_normalize(axes[axis]);
    }
}

/* Appends a matrix's turn, or its inverse, to `product`. */
static void turn_by(mat4 product, const matrix *placed, bool inverse)
{
    mat4 axes;
    bare_axes(placed, axes);
    if (inverse) {
        glm_mat4_transpose(axes);
    }
    glm_mat4_mul(product, axes, product);
}

static void turn_bone(key_maker *maker, int32_t bone, const matrix *parent)
{
    const retarget_plan *plan = maker->plan;
    bone_plan *follower = &plan->bones[bone];
    matrix resting_parent;
    matrix turn;
    versor rotation;
    parent_matrix(plan->target->rig, plan->target->rig->rest_matrices, bone, &resting_parent);
    glm_mat4_identity(turn.columns);
    turn_by(turn.columns, parent, true);
    memcpy(rotation, plan->facing, sizeof rotation);
    glm_quat_rotate(turn.columns, rotation, turn.columns);
    turn_by(turn.columns, &maker->source_matrices[follower->source], false);
    turn_by(turn.columns, &plan->source->rig->rest_matrices[follower->source], true);
    glm_quat_rotate(turn.columns, follower->alignment, turn.columns);
    turn_by(turn.columns, &resting_parent, false);
    rotation_of(&turn, rotation);
    quat_multiply(rotation, maker->pose[bone].rotation, maker->pose[bone].rotation);
    quat_normalize(maker->pose[bone].rotation);
}

/* Each axis takes the stretch of the source's axis that lies along it. */
static void stretch_bone(key_maker *maker, int32_t bone)
{
    const retarget_plan *plan = maker->plan;
    const bone_plan *follower = &plan->bones[bone];
    mat4 source_axes;
    mat4 axes;
    bare_axes(&plan->source->rig->rest_matrices[follower->source], source_axes);
    bare_axes(&plan->target->rig->rest_matrices[bone], axes);
    for (int axis = 0; axis < 3; axis++) {
        quat_rotate(follower->alignment, axes[axis], axes[axis]);
        float stretch = 1;
        for (int other = 0; other < 3; other++) {
            const float share = glm_vec3_dot(axes[axis], source_axes[other]);
            const float ratio = maker->source_pose[follower->source].scale[other] /
                                plan->source->rig->rest[follower->source].scale[other];
            stretch += isfinite(ratio) ? share * share * (ratio - 1) : 0;
        }
        maker->pose[bone].scale[axis] *= stretch;
    }
}

static void from_source_space(const retarget_plan *plan, vec3 position)
{
    quat_rotate(plan->facing, position, position);
    for (int axis = 0; axis < 3; axis++) {
        position[axis] = position[axis] * plan->scale + plan->shift[axis];
    }
}

static void find_hips_position(key_maker *maker, int32_t hips, matrix *parent, vec3 position)
{
    const retarget_plan *plan = maker->plan;
    glm_vec3_center(maker->source_matrices[plan->source_thighs[0]].columns[3],
                    maker->source_matrices[plan->source_thighs[1]].columns[3], position);
    from_source_space(plan, position);
    matrix turned;
    matrix change;
    vec3 to_hips;
    transform_to_matrix(&maker->pose[hips], turned.columns);
    glm_mat4_mul(parent->columns, turned.columns, turned.columns);
    if (change_from_rest(&turned, &plan->target->rig->rest_matrices[hips], &change)) {
        glm_vec3_center(plan->target->bones[plan->target_thighs[0]].position,
                        plan->target->bones[plan->target_thighs[1]].position, to_hips);
        glm_vec3_sub(plan->target->bones[hips].position, to_hips, to_hips);
        matrix_vector(change.values, to_hips, to_hips);
        glm_vec3_add(position, to_hips, position);
    }
}

static void place_bone(key_maker *maker, int32_t bone, matrix *parent)
{
    const retarget_plan *plan = maker->plan;
    const bone_plan *follower = &plan->bones[bone];
    vec3 position;
    matrix change;
    if (follower->place == PLACE_AS_HIPS) {
        find_hips_position(maker, bone, parent, position);
    } else if (follower->place == PLACE_AS_SOURCE) {
        glm_vec3_copy(maker->source_matrices[follower->source].columns[3], position);
        from_source_space(plan, position);
    } else if (change_from_rest(&maker->matrices[follower->carrier],
                                &plan->target->rig->rest_matrices[follower->carrier], &change)) {
        matrix_point(change.values, plan->target->bones[bone].position, position);
    } else {
        return;
    }
    glm_mat4_inv(parent->columns, change.columns);
    matrix_point(change.values, position, position);
    if (floats_are_finite(position, 3)) {
        glm_vec3_copy(position, maker->pose[bone].translation);
    }
}

/* Poses the target's bones, parents first. Returns whether a carrier came after its load. */
static bool pose_target(key_maker *maker, double time)
{
    const retarget_plan *plan = maker->plan;
    const fln_rig *rig = plan->target->rig;
    bool out_of_order = false;
    memcpy(maker->pose, rig->rest, rig->bone_count * sizeof *maker->pose);
    for (uint32_t index = 0; index < maker->copied_count; index++) {
        if (maker->tracks[index].channel != FLN_CHANNEL_MORPH) {
            track_apply(&maker->tracks[index], time, maker->pose);
        }
    }
    for (int32_t bone = 0; bone < (int32_t)rig->bone_count; bone++) {
        const bone_plan *follower = &plan->bones[bone];
        matrix parent;
        parent_matrix(rig, maker->matrices, bone, &parent);
        if (follower->turns) {
            turn_bone(maker, bone, &parent);
        }
        if (is_sampled(plan, follower, FLN_CHANNEL_SCALE)) {
            stretch_bone(maker, bone);
        }
        if (is_sampled(plan, follower, FLN_CHANNEL_TRANSLATION)) {
            place_bone(maker, bone, &parent);
            out_of_order |= follower->place == PLACE_CARRIED && follower->carrier > bone;
        }
        matrix local;
        transform_to_matrix(&maker->pose[bone], local.columns);
        glm_mat4_mul(parent.columns, local.columns, maker->matrices[bone].columns);
    }
    return out_of_order;
}

static void make_key(key_maker *maker, uint32_t key)
{
    const fln_clip *clip = maker->plan->clip;
    clip_sample(clip, maker->times[key], maker->source_pose);
    rig_matrices(clip->rig, maker->source_pose, maker->source_matrices);
    /* Each pass settles one more carried bone on the way from the hips to a finger tip. */
    for (int pass = 0; pose_target(maker, maker->times[key]) && pass < TRUNK_PART_COUNT; pass++) {
    }
    for (uint32_t index = maker->copied_count; index < maker->track_count; index++) {
        const fln_track *track = &maker->tracks[index];
        float *value = maker->sampled_values[index] + (size_t)key * track->width;
        memcpy(value, channel_of(&maker->pose[track->bone], track->channel),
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
    const fln_rig *rig = maker->plan->target->rig;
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

static bool make_tracks(key_maker *maker, const fln_progress *progress, fln_error *error)
{
    const uint32_t source_count = maker->plan->source->rig->bone_count;
    const uint32_t target_count = maker->plan->target->rig->bone_count;
    arena *memory = maker->memory;
    maker->tracks = ARENA_NEW(memory, fln_track, (size_t)target_count * CHANNELS);
    maker->sampled_values = ARENA_NEW(memory, float *, (size_t)target_count *CHANNELS);
    maker->source_pose = ARENA_NEW(memory, fln_transform, source_count);
    maker->source_matrices = ARENA_NEW(memory, matrix, source_count);
    maker->pose = ARENA_NEW(memory, fln_transform, target_count);
    maker->matrices = ARENA_NEW(memory, matrix, target_count);
    if (memory->failed) {
        return fail_memory(error);
    }
    list_tracks(maker);
    if (!make_room_for_keys(maker, error)) {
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
    return clip_create(plan->target->rig, &desc, error);
}
