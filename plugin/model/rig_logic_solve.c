/* Roll, aim and rotation follow the specification of VRMC_node_constraint 1.0. */
#include "model/rig_logic_solve.h"

#include "model/rig_logic_ik.h"
#include "model/transform.h"

#include <string.h>

static const float NO_TURN[4] = {0, 0, 0, 1};

static void invert(const float rotation[4], float result[4])
{
    for (int i = 0; i < 4; i++) {
        result[i] = i < 3 ? -rotation[i] : rotation[i];
    }
}

/* The turn that, made after `from` and in its axes, gives `to`. */
static void turn_between(const float from[4], const float to[4], float result[4])
{
    float inverse[4];
    invert(from, inverse);
    quat_multiply(inverse, to, result);
}

static void component_rotation(const fln_rig *rig, const fln_transform *pose, int32_t bone,
                               float result[4])
{
    memcpy(result, NO_TURN, sizeof NO_TURN);
    for (; bone != FLN_NONE; bone = rig->parents[bone]) {
        quat_multiply(pose[bone].rotation, result, result);
    }
}

static void inherit_turn(const fln_rig *rig, const rig_constraint *constraint, float weight,
                         fln_transform *pose)
{
    const int32_t source = constraint->source;
    float turn[4];
    if (constraint->flags & CONSTRAINT_COMPONENT_SPACE) {
        float at_rest[4];
        component_rotation(rig, rig->rest, source, at_rest);
        component_rotation(rig, pose, source, turn);
        turn_between(at_rest, turn, turn);
    } else {
        turn_between(rig->rest[source].rotation, pose[source].rotation, turn);
    }
    quat_slerp(NO_TURN, turn, weight, turn);
    quat_multiply(pose[constraint->bone].rotation, turn, pose[constraint->bone].rotation);
}

static void inherit_move(const fln_rig *rig, const rig_constraint *constraint, float weight,
                         fln_transform *pose)
{
    const int32_t source = constraint->source;
    vec3 move;
    if (constraint->flags & CONSTRAINT_COMPONENT_SPACE) {
        bone_position(rig, pose, source, FLN_NONE, move);
        glm_vec3_sub(move, rig->rest_matrices[source].columns[3], move);
    } else {
        glm_vec3_sub(pose[source].translation, rig->rest[source].translation, move);
    }
    glm_vec3_muladds(move, weight, pose[constraint->bone].translation);
}

/* These three give the turn from rest, in the axes of the resting bone, at a weight of 1. */

static void find_roll(const fln_rig *rig, const rig_constraint *constraint,
                      const fln_transform *pose, float turn[4])
{
    const float *rest = rig->rest[constraint->bone].rotation;
    invert(rig->rest[constraint->source].rotation, turn);
    quat_multiply(pose[constraint->source].rotation, turn, turn);
    quat_multiply(turn, rest, turn);
    turn_between(rest, turn, turn);
    float axis[3];
    float swing[4];
    quat_rotate(turn, constraint->axis, axis);
    quat_between(constraint->axis, axis, swing);
    turn_between(swing, turn, turn);
}

static void find_aim(const fln_rig *rig, const rig_constraint *constraint,
                     const fln_transform *pose, float turn[4])
{
    vec3 toward;
    float inverse_rest[4];
    bone_position(rig, pose, constraint->source, rig->parents[constraint->bone], toward);
    glm_vec3_sub(toward, (float *)pose[constraint->bone].translation, toward);
    invert(rig->rest[constraint->bone].rotation, inverse_rest);
    quat_rotate(inverse_rest, toward, toward);
    quat_between(constraint->axis, toward, turn);
}

static void find_rotation(const fln_rig *rig, const rig_constraint *constraint,
                          const fln_transform *pose, float turn[4])
{
    turn_between(rig->rest[constraint->source].rotation, pose[constraint->source].rotation, turn);
}

void constraint_solve(const fln_rig *rig, const rig_constraint *constraint, fln_transform *pose)
{
    float turn[4];
    switch (constraint->kind) {
    case CONSTRAINT_INHERIT_TURN:
        inherit_turn(rig, constraint, constraint->weight, pose);
        return;
    case CONSTRAINT_INHERIT_MOVE:
        inherit_move(rig, constraint, constraint->weight, pose);
        return;
    case CONSTRAINT_IK:
        ik_solve(rig, constraint, pose);
        return;
    case CONSTRAINT_ROLL:
        find_roll(rig, constraint, pose, turn);
        break;
    case CONSTRAINT_AIM:
        find_aim(rig, constraint, pose, turn);
        break;
    default:
        find_rotation(rig, constraint, pose, turn);
    }
    quat_slerp(NO_TURN, floats_are_finite(turn, 4) ? turn : NO_TURN, constraint->weight, turn);
    quat_multiply(rig->rest[constraint->bone].rotation, turn, pose[constraint->bone].rotation);
}

void constraint_undo(const fln_rig *rig, const rig_constraint *constraint, fln_transform *pose)
{
    if (constraint->kind == CONSTRAINT_INHERIT_TURN) {
        inherit_turn(rig, constraint, -constraint->weight, pose);
    } else if (constraint->kind == CONSTRAINT_INHERIT_MOVE) {
        inherit_move(rig, constraint, -constraint->weight, pose);
    }
}
