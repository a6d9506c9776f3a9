#include "retarget/poser.h"

#include "retarget/two_bone_ik.h"

#include <cglm/affine.h>

#include <string.h>

static bool is_ready(const retarget_plan *plan, const bool *listed, int32_t bone)
{
    const int32_t parent = plan->target->rig->parents[bone];
    const bone_plan *follower = &plan->bones[bone];
    return (parent == FLN_NONE || listed[parent]) &&
           (follower->place != PLACE_CARRIED || listed[follower->carrier]);
}

/* Parents and carriers first. The last sweep also takes bones that wait for each other. */
static int32_t *order_bones(const retarget_plan *plan, arena *memory)
{
    enum { SWEEPS = 32 };
    const int32_t count = (int32_t)plan->target->rig->bone_count;
    int32_t *order = ARENA_NEW(memory, int32_t, count);
    bool *listed = ARENA_NEW(memory, bool, count);
    int32_t next = 0;
    for (int sweep = 1; order && listed && next < count; sweep++) {
        for (int32_t bone = 0; bone < count; bone++) {
            if (!listed[bone] && (sweep == SWEEPS || is_ready(plan, listed, bone))) {
                listed[bone] = true;
                order[next++] = bone;
            }
        }
    }
    return order;
}

poser poser_create(const retarget_plan *plan, arena *memory)
{
    const uint32_t source_count = plan->source->rig->bone_count;
    const fln_rig *rig = plan->target->rig;
    return (poser){.plan = plan,
                   .order = order_bones(plan, memory),
                   .source_pose = ARENA_NEW(memory, fln_transform, source_count),
                   .source_matrices = ARENA_NEW(memory, matrix, source_count),
                   .rolls = ARENA_NEW(memory, float, rig->bone_count),
                   .pose = ARENA_NEW(memory, fln_transform, rig->bone_count),
                   .matrices = ARENA_COPY(memory, rig->rest_matrices, rig->bone_count)};
}

bool is_sampled(const bone_plan *follower, uint32_t channel)
{
    const bool is_posed = follower->turns || follower->follows;
    if (channel == FLN_CHANNEL_TRANSLATION) {
        const bool is_copied = follower->copies && follower->place == PLACE_AS_SOURCE;
        return follower->place != PLACE_AT_REST && !is_copied;
    }
    return channel == FLN_CHANNEL_ROTATION ? is_posed || follower->twist.share != 0
                                           : follower->stretches;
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
    const fln_rig *rig = plan->target->rig;
    bone_plan *follower = &plan->bones[bone];
    matrix resting_parent;
    matrix turn;
    versor rotation;
    parent_matrix(rig, rig->rest_matrices, bone, &resting_parent);
    glm_mat4_identity(turn.columns);
    turn_by(turn.columns, parent, true);
    if (follower->follows) {
        turn_by(turn.columns, &figure->matrices[follower->carrier], false);
        turn_by(turn.columns, &rig->rest_matrices[follower->carrier], true);
    } else {
        quat_multiply(figure->group_turns[follower->group], figure->facing, rotation);
        glm_quat_rotate(turn.columns, rotation, turn.columns);
        turn_by(turn.columns, &figure->source_matrices[follower->source], false);
        turn_by(turn.columns, &plan->source->rig->rest_matrices[follower->source], true);
        glm_quat_rotate(turn.columns, follower->alignment, turn.columns);
    }
    turn_by(turn.columns, &resting_parent, false);
    rotation_of(&turn, rotation);
    quat_multiply(rotation, figure->pose[bone].rotation, figure->pose[bone].rotation);
    quat_normalize(figure->pose[bone].rotation);
}

static void roll_bone(poser *figure, int32_t bone)
{
    const fln_rig *rig = figure->plan->target->rig;
    mat4 axes;
    vec3 axis;
    versor roll;
    bare_axes(&rig->rest_matrices[bone], axes);
    glm_mat4_transpose(axes);
    matrix_vector(axes[0], figure->plan->bones[bone].twist.own_axis, axis);
    /* The rotation is applied outside the bone's own scale, which may mirror. */
    for (int index = 0; index < 3; index++) {
        axis[index] *= copysignf(1, rig->rest[bone].scale[index]);
    }
    const float *scale = rig->rest[bone].scale;
    const float mirror = glm_mat4_det(axes) * scale[0] * scale[1] * scale[2];
    glm_quatv(roll, copysignf(1, mirror) * figure->rolls[bone], axis);
    quat_multiply(figure->pose[bone].rotation, roll, figure->pose[bone].rotation);
}

/* Each axis takes the stretch of the source's axis that lies along it. */
static void stretch_bone(poser *figure, int32_t bone)
{
    const retarget_plan *plan = figure->plan;
    const bone_plan *follower = &plan->bones[bone];
    follower = follower->follows ? &plan->bones[follower->carrier] : follower;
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

static void from_source_vector(const poser *figure, vec3 vector)
{
    quat_rotate(figure->facing, vector, vector);
    glm_vec3_scale(vector, figure->plan->scale, vector);
}

void poser_from_source(const poser *figure, vec3 position)
{
    from_source_vector(figure, position);
    for (int axis = 0; axis < 3; axis++) {
        position[axis] += figure->shift[axis];
    }
}

static void find_hips_position(poser *figure, int32_t hips, matrix *parent, vec3 position)
{
    const retarget_plan *plan = figure->plan;
    const humanoid *source = &plan->source_map->parts;
    glm_vec3_center(figure->source_matrices[source->limbs[0][LIMB_UPPER_LEG]].columns[3],
                    figure->source_matrices[source->limbs[1][LIMB_UPPER_LEG]].columns[3], position);
    poser_from_source(figure, position);
    glm_vec3_add(position, figure->lift, position);
    matrix local;
    vec3 pivot;
    transform_to_matrix(&figure->pose[hips], local.columns);
    glm_mat4_mul(parent->columns, local.columns, figure->matrices[hips].columns);
    carry_point(plan->target->rig, figure->matrices, hips, plan->target_stance.pivot, pivot);
    glm_vec3_subadd(figure->matrices[hips].columns[3], pivot, position);
}

/* Where the bone would be at its resting translation, plus its source's way from there. */
static void find_moved_position(poser *figure, int32_t bone, const matrix *parent, vec3 position)
{
    const retarget_plan *plan = figure->plan;
    const fln_rig *source_rig = plan->source->rig;
    const int32_t source = plan->bones[bone].source;
    vec3 way;
    if (plan->bones[bone].place == PLACE_AS_ROOT) {
        glm_vec3_copy(plan->source->bones[source].position, way);
        glm_vec3_copy(plan->target->bones[bone].position, position);
    } else {
        matrix source_parent;
        parent_matrix(source_rig, figure->source_matrices, source, &source_parent);
        matrix_point(source_parent.values, source_rig->rest[source].translation, way);
        matrix_point(parent->values, plan->target->rig->rest[bone].translation, position);
    }
    glm_vec3_sub(figure->source_matrices[source].columns[3], way, way);
    from_source_vector(figure, way);
    glm_vec3_add(position, way, position);
}

static void place_bone(poser *figure, int32_t bone, matrix *parent)
{
    const retarget_plan *plan = figure->plan;
    const bone_plan *follower = &plan->bones[bone];
    vec3 position;
    if (follower->place == PLACE_AS_HIPS) {
        find_hips_position(figure, bone, parent, position);
    } else if (follower->place == PLACE_AS_SOURCE) {
        glm_vec3_copy(figure->source_matrices[follower->source].columns[3], position);
        poser_from_source(figure, position);
    } else if (follower->place == PLACE_CARRIED) {
        carry_point(plan->target->rig, figure->matrices, follower->carrier,
                    plan->target->bones[bone].position, position);
    } else {
        find_moved_position(figure, bone, parent, position);
    }
    matrix inverse;
    glm_mat4_inv(parent->columns, inverse.columns);
    matrix_point(inverse.values, position, position);
    if (floats_are_finite(position, 3)) {
        glm_vec3_copy(position, figure->pose[bone].translation);
    }
}

static void pose_target(poser *figure, double time)
{
    const retarget_plan *plan = figure->plan;
    const fln_rig *rig = plan->target->rig;
    memcpy(figure->pose, rig->rest, rig->bone_count * sizeof *figure->pose);
    for (uint32_t index = 0; index < figure->copied_count; index++) {
        track_apply(&figure->copied[index], time, figure->pose);
    }
    for (uint32_t index = 0; index < rig->bone_count; index++) {
        const int32_t bone = figure->order[index];
        const bone_plan *follower = &plan->bones[bone];
        matrix parent;
        parent_matrix(rig, figure->matrices, bone, &parent);
        if (follower->turns || follower->follows) {
            turn_bone(figure, bone, &parent);
        }
        if (figure->rolls[bone] != 0) {
            roll_bone(figure, bone);
        }
        if (follower->stretches) {
            stretch_bone(figure, bone);
        }
        if (is_sampled(follower, FLN_CHANNEL_TRANSLATION)) {
            place_bone(figure, bone, &parent);
        }
        matrix local;
        transform_to_matrix(&figure->pose[bone], local.columns);
        glm_mat4_mul(parent.columns, local.columns, figure->matrices[bone].columns);
    }
}

/* The twist of a swing-twist decomposition, in radians. It jumps where either is half a turn, so
 * it is faded out before that. */
static float measure_twist(const poser *figure, twist_plan *twist)
{
    const fln_rig *rig = figure->plan->target->rig;
    versor turn;
    versor base;
    turn_from_rest(rig, figure->matrices, twist->measured, turn);
    turn_from_rest(rig, figure->matrices, twist->against, base);
    glm_quat_conjugate(base, base);
    quat_multiply(base, turn, turn);
    const float sine = glm_vec3_dot(turn, twist->limb_axis) * copysignf(1, turn[3]);
    const float angle = 2 * atan2f(sine, fabsf(turn[3]));
    return angle * glm_smoothstep(0.1F, 0.4F, hypotf(sine, turn[3])) *
           (1 - glm_smoothstep(glm_rad(135), GLM_PIf, fabsf(angle)));
}

/* Both return whether the target must be posed again. */
static bool set_rolls(poser *figure)
{
    bool any = false;
    for (uint32_t bone = 0; bone < figure->plan->target->rig->bone_count; bone++) {
        twist_plan *twist = &figure->plan->bones[bone].twist;
        if (twist->share != 0) {
            figure->rolls[bone] = twist->share * measure_twist(figure, twist);
            any = true;
        }
    }
    return any;
}

static bool reach_with_limb(poser *figure, int limb, const pose_correction *correction)
{
    const stance *target = &figure->plan->target_stance;
    vec3 way;
    quat_rotate(correction->travel_turn, correction->reaches[limb], way);
    if (glm_vec3_norm(way) <= 1e-4F * target->leg_length) {
        return false;
    }
    const int32_t *joints = limb_joints(target->parts, limb);
    two_bone_ik solver = {.bend = {0, 0, limb < LEG_COUNT ? 1 : -1}};
    for (int joint = 0; joint < 3; joint++) {
        glm_vec3_copy(figure->matrices[joints[joint]].columns[3], solver.joints[joint]);
    }
    glm_vec3_add(solver.joints[2], way, solver.goal);
    versor turn;
    turn_from_rest(target->survey->rig, figure->matrices, joints[0], turn);
    quat_multiply(turn, target->body, turn);
    quat_rotate(turn, solver.bend, solver.bend);
    two_bone_ik_solve(&solver);
    for (int part = 0; part < 2; part++) {
        float *group_turn = figure->group_turns[limb_group(limb) + part];
        quat_multiply(solver.swings[part], group_turn, group_turn);
    }
    return true;
}

static void start_frame(poser *figure, const pose_correction *correction)
{
    const retarget_plan *plan = figure->plan;
    quat_multiply(correction->travel_turn, plan->facing, figure->facing);
    quat_rotate(correction->travel_turn, plan->shift, figure->shift);
    quat_rotate(correction->travel_turn, plan->target_stance.up, figure->lift);
    glm_vec3_scale(figure->lift, correction->lift, figure->lift);
    for (int axis = 0; axis < 3; axis++) {
        figure->shift[axis] += correction->travel_shift[axis];
    }
    vec3 tilt;
    quat_rotate(correction->travel_turn, correction->tilt, tilt);
    for (int group = 0; group < GROUP_COUNT; group++) {
        const bool tilts = group == GROUP_TRUNK || group >= limb_group(LEG_COUNT);
        glm_quatv(figure->group_turns[group], tilts ? glm_vec3_norm(tilt) : 0, tilt);
    }
    memset(figure->rolls, 0, plan->target->rig->bone_count * sizeof *figure->rolls);
}

void poser_sample_source(poser *figure, double time)
{
    const fln_clip *clip = figure->plan->clip;
    start_frame(figure, &NO_CORRECTION);
    clip_sample(clip, time, figure->source_pose);
    rig_matrices(clip->rig, figure->source_pose, figure->source_matrices);
}

void poser_pose_without_ik(poser *figure, double time, const pose_correction *correction)
{
    poser_sample_source(figure, time);
    start_frame(figure, correction);
    pose_target(figure, time);
}

void poser_pose(poser *figure, double time, const pose_correction *correction)
{
    poser_pose_without_ik(figure, time, correction);
    bool changed = set_rolls(figure);
    for (int limb = 0; limb < LIMB_COUNT; limb++) {
        changed |= reach_with_limb(figure, limb, correction);
    }
    if (changed) {
        pose_target(figure, time);
    }
}
