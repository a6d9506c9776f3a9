/* Cyclic coordinate descent (CCD), as MMD uses it: each link in turn, from the effector upwards,
 * points the effector at the goal, as far as its step and its limits allow. */
#include "model/rig_logic_ik.h"

#include "base/bounds.h"
#include "model/transform.h"

#include <string.h>

/* An iteration that turns no link by more than this (radians) is the last. */
static const float LEAST_TURN = 1e-5F;

static void to_parent_space(const fln_transform *bone, float point[3])
{
    glm_vec3_mul(point, (float *)bone->scale, point);
    quat_rotate(bone->rotation, point, point);
    glm_vec3_add(point, (float *)bone->translation, point);
}

/* From the parent's space to the bone's place and axes. Its scale is left on the result. */
static void to_own_axes(const fln_transform *bone, const float point[3], float result[3])
{
    const float *turn = bone->rotation;
    glm_vec3_sub((float *)point, (float *)bone->translation, result);
    quat_rotate((const float[]){-turn[0], -turn[1], -turn[2], turn[3]}, result, result);
}

/* From the space of `ancestor`, or component space for FLN_NONE, to that of `bone`. */
static void carry_down(const fln_rig *rig, const fln_transform *pose, int32_t ancestor,
                       int32_t bone, float point[3])
{
    int32_t path[LIMIT_BONE_DEPTH];
    size_t length = 0;
    for (; bone != ancestor; bone = rig->parents[bone]) {
        path[length++] = bone;
    }
    while (length-- > 0) {
        to_own_axes(&pose[path[length]], point, point);
        glm_vec3_div(point, (float *)pose[path[length]].scale, point);
    }
}

/* The other way. */
static void carry_up(const fln_rig *rig, const fln_transform *pose, int32_t bone, int32_t ancestor,
                     float point[3])
{
    for (; bone != ancestor; bone = rig->parents[bone]) {
        to_parent_space(&pose[bone], point);
    }
}

void bone_position(const fln_rig *rig, const fln_transform *pose, int32_t bone, int32_t space,
                   float position[3])
{
    int32_t common = bone;
    for (int32_t other = space; common != other;) {
        int32_t *later = common > other ? &common : &other;
        *later = rig->parents[*later];
    }
    glm_vec3_zero(position);
    carry_up(rig, pose, bone, common, position);
    carry_down(rig, pose, common, space, position);
}

static float within_limits(const ik_link *link, int axis, float angle)
{
    return glm_clamp(angle, fminf(link->least[axis], link->most[axis]),
                     fmaxf(link->least[axis], link->most[axis]));
}

static void turn_about(float rotation[4], int axis, float angle)
{
    float turn[4] = {0, 0, 0, cosf(angle / 2)};
    turn[axis] = sinf(angle / 2);
    quat_multiply(rotation, turn, rotation);
}

/* `turn` is from rest. */
static void limit_turn(const ik_link *link, float turn[4])
{
    const float x = turn[0];
    const float y = turn[1];
    const float z = turn[2];
    const float w = turn[3];
    const float angles[] = {atan2f(2 * (w * x - y * z), 1 - 2 * (x * x + y * y)),
                            asinf(glm_clamp(2 * (w * y + x * z), -1, 1)),
                            atan2f(2 * (w * z - x * y), 1 - 2 * (y * y + z * z))};
    memcpy(turn, (const float[]){0, 0, 0, 1}, 4 * sizeof *turn);
    for (int axis = 0; axis < 3; axis++) {
        turn_about(turn, axis, within_limits(link, axis, angles[axis]));
    }
}

/* `effector` is in the link's space and `goal` in its parent's. Returns the angle turned. */
static float turn_link(const fln_rig *rig, const ik_link *link, float largest_step,
                       const float effector[3], const float goal[3], fln_transform *pose)
{
    fln_transform *bone = &pose[link->bone];
    vec3 from;
    vec3 to;
    glm_vec3_mul((float *)effector, bone->scale, from);
    to_own_axes(bone, goal, to);
    versor step;
    quat_between(from, to, step);
    const float wanted = glm_quat_angle(step);
    if (wanted > largest_step) {
        quat_slerp(GLM_QUAT_IDENTITY, step, largest_step / wanted, step);
    }
    float turned[4];
    quat_multiply(bone->rotation, step, turned);
    if (link->is_limited) {
        const float *rest = rig->rest[link->bone].rotation;
        quat_multiply((const float[]){-rest[0], -rest[1], -rest[2], rest[3]}, turned, turned);
        limit_turn(link, turned);
        quat_multiply(rest, turned, turned);
    }
    if (!floats_are_finite(turned, 4)) {
        return 0;
    }
    quat_normalize(turned);
    const float angle = (float)quat_angle(bone->rotation, turned);
    memcpy(bone->rotation, turned, sizeof turned);
    return angle;
}

void ik_solve(const fln_rig *rig, const rig_constraint *ik, fln_transform *pose)
{
    const ik_link *links = rig->logic.links + ik->first_link;
    const uint32_t top = ik->link_count - 1;
    vec3 goals[LIMIT_IK_LINKS]; /* in the space of each link's parent */
    bone_position(rig, pose, ik->source, rig->parents[links[top].bone], goals[top]);
    float largest_turn = INFINITY;
    for (uint32_t round = 0; round < ik->iterations && largest_turn > LEAST_TURN; round++) {
        for (uint32_t index = top; index-- > 0;) {
            glm_vec3_copy(goals[index + 1], goals[index]);
            carry_down(rig, pose, rig->parents[links[index + 1].bone],
                       rig->parents[links[index].bone], goals[index]);
        }
        vec3 effector = {0};
        largest_turn = 0;
        for (uint32_t index = 0; index <= top; index++) {
            carry_up(rig, pose, index > 0 ? links[index - 1].bone : ik->bone, links[index].bone,
                     effector);
            largest_turn = fmaxf(largest_turn, turn_link(rig, &links[index], ik->largest_step,
                                                         effector, goals[index], pose));
        }
    }
}
