#include "bake/retarget/poser.h"

#include <cglm/affine.h>

#include <math.h>
#include <string.h>

poser poser_create(const retarget_plan *plan, arena *memory)
{
    const uint32_t source_count = plan->source->rig->bone_count;
    const uint32_t target_count = plan->target->rig->bone_count;
    return (poser){.plan = plan,
                   .source_pose = ARENA_NEW(memory, fln_transform, source_count),
                   .source_matrices = ARENA_NEW(memory, matrix, source_count),
                   .pose = ARENA_NEW(memory, fln_transform, target_count),
                   .matrices = ARENA_NEW(memory, matrix, target_count)};
}

bool is_sampled(const retarget_plan *plan, const bone_plan *follower, uint32_t channel)
{
    if (channel == FLN_CHANNEL_TRANSLATION) {
        return follower->turns && follower->place != PLACE_AT_REST;
    }
    return follower->turns && (channel == FLN_CHANNEL_ROTATION || plan->by_name);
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

static void turn_bone(poser *figure, int32_t bone, const matrix *parent)
{
    const retarget_plan *plan = figure->plan;
    bone_plan *follower = &plan->bones[bone];
    matrix resting_parent;
    matrix turn;
    versor rotation;
    parent_matrix(plan->target->rig, plan->target->rig->rest_matrices, bone, &resting_parent);
    glm_mat4_identity(turn.columns);
    turn_by(turn.columns, parent, true);
    memcpy(rotation, plan->facing, sizeof rotation);
    glm_quat_rotate(turn.columns, rotation, turn.columns);
    turn_by(turn.columns, &figure->source_matrices[follower->source], false);
    turn_by(turn.columns, &plan->source->rig->rest_matrices[follower->source], true);
    glm_quat_rotate(turn.columns, follower->alignment, turn.columns);
    turn_by(turn.columns, &resting_parent, false);
    rotation_of(&turn, rotation);
    quat_multiply(rotation, figure->pose[bone].rotation, figure->pose[bone].rotation);
    quat_normalize(figure->pose[bone].rotation);
}

/* Each axis takes the stretch of the source's axis that lies along it. */
static void stretch_bone(poser *figure, int32_t bone)
{
    const retarget_plan *plan = figure->plan;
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
            const float ratio = figure->source_pose[follower->source].scale[other] /
                                plan->source->rig->rest[follower->source].scale[other];
            stretch += isfinite(ratio) ? share * share * (ratio - 1) : 0;
        }
        figure->pose[bone].scale[axis] *= stretch;
    }
}

static void from_source_space(const retarget_plan *plan, vec3 position)
{
    quat_rotate(plan->facing, position, position);
    for (int axis = 0; axis < 3; axis++) {
        position[axis] = position[axis] * plan->scale + plan->shift[axis];
    }
}

static void find_hips_position(poser *figure, int32_t hips, matrix *parent, vec3 position)
{
    const retarget_plan *plan = figure->plan;
    glm_vec3_center(figure->source_matrices[plan->source_thighs[0]].columns[3],
                    figure->source_matrices[plan->source_thighs[1]].columns[3], position);
    from_source_space(plan, position);
    matrix turned;
    matrix change;
    vec3 to_hips;
    transform_to_matrix(&figure->pose[hips], turned.columns);
    glm_mat4_mul(parent->columns, turned.columns, turned.columns);
    if (change_from_rest(&turned, &plan->target->rig->rest_matrices[hips], &change)) {
        glm_vec3_center(plan->target->bones[plan->target_thighs[0]].position,
                        plan->target->bones[plan->target_thighs[1]].position, to_hips);
        glm_vec3_sub(plan->target->bones[hips].position, to_hips, to_hips);
        matrix_vector(change.values, to_hips, to_hips);
        glm_vec3_add(position, to_hips, position);
    }
}

static void place_bone(poser *figure, int32_t bone, matrix *parent)
{
    const retarget_plan *plan = figure->plan;
    const bone_plan *follower = &plan->bones[bone];
    vec3 position;
    matrix change;
    if (follower->place == PLACE_AS_HIPS) {
        find_hips_position(figure, bone, parent, position);
    } else if (follower->place == PLACE_AS_SOURCE) {
        glm_vec3_copy(figure->source_matrices[follower->source].columns[3], position);
        from_source_space(plan, position);
    } else if (change_from_rest(&figure->matrices[follower->carrier],
                                &plan->target->rig->rest_matrices[follower->carrier], &change)) {
        matrix_point(change.values, plan->target->bones[bone].position, position);
    } else {
        return;
    }
    glm_mat4_inv(parent->columns, change.columns);
    matrix_point(change.values, position, position);
    if (floats_are_finite(position, 3)) {
        glm_vec3_copy(position, figure->pose[bone].translation);
    }
}

/* Poses the target's bones, parents first. Returns whether a carrier came after its load. */
static bool pose_target(poser *figure, double time)
{
    const retarget_plan *plan = figure->plan;
    const fln_rig *rig = plan->target->rig;
    bool out_of_order = false;
    memcpy(figure->pose, rig->rest, rig->bone_count * sizeof *figure->pose);
    for (uint32_t index = 0; index < figure->copied_count; index++) {
        if (figure->copied[index].channel != FLN_CHANNEL_MORPH) {
            track_apply(&figure->copied[index], time, figure->pose);
        }
    }
    for (int32_t bone = 0; bone < (int32_t)rig->bone_count; bone++) {
        const bone_plan *follower = &plan->bones[bone];
        matrix parent;
        parent_matrix(rig, figure->matrices, bone, &parent);
        if (follower->turns) {
            turn_bone(figure, bone, &parent);
        }
        if (is_sampled(plan, follower, FLN_CHANNEL_SCALE)) {
            stretch_bone(figure, bone);
        }
        if (is_sampled(plan, follower, FLN_CHANNEL_TRANSLATION)) {
            place_bone(figure, bone, &parent);
            out_of_order |= follower->place == PLACE_CARRIED && follower->carrier > bone;
        }
        matrix local;
        transform_to_matrix(&figure->pose[bone], local.columns);
        glm_mat4_mul(parent.columns, local.columns, figure->matrices[bone].columns);
    }
    return out_of_order;
}

void poser_pose(poser *figure, double time)
{
    const fln_clip *clip = figure->plan->clip;
    clip_sample(clip, time, figure->source_pose);
    rig_matrices(clip->rig, figure->source_pose, figure->source_matrices);
    /* Each pass settles one more carried bone on the way from the hips to a finger tip. */
    for (int pass = 0; pose_target(figure, time) && pass < TRUNK_PART_COUNT; pass++) {
    }
}
