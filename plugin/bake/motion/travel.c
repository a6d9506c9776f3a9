#include "bake/motion/travel.h"

#include "model/timeline/rotation.h"

#include <string.h>

typedef enum progress {
    RETURNS, /* at its last frame, or one after */
    DRIFTS,  /* as a step aside does, which starts and ends at rest */
    STEADY   /* goes on across the seam */
} progress;

static progress judge_strides(const bone_path *path)
{
    const float *strides = path->strides;
    const uint32_t count = path->frame_count - 1;
    float net = 0;
    float length = 0;
    float longest = 0;
    float sharpest = 0;
    for (uint32_t index = 0; index < count; index++) {
        net += strides[index];
        length += fabsf(strides[index]);
        longest = fmaxf(longest, fabsf(strides[index]));
        sharpest = index > 0 ? fmaxf(sharpest, fabsf(strides[index] - strides[index - 1])) : 0;
    }
    const float mean = length / (float)count;
    const float first = strides[0];
    const float last = strides[count - 1];
    if (fminf(fabsf(net), fabsf(net + (first + last) / 2)) <= fmaxf(NO_GAP, longest / 2)) {
        return RETURNS;
    }
    const bool is_steady = fabsf(net) > fmaxf(2.5F * longest, length / 2) &&
                           fminf(fabsf(first), fabsf(last)) > mean / 8 &&
                           fabsf(first - last) <= 2.5F * sharpest + mean / 50;
    return is_steady ? STEADY : DRIFTS;
}

/* `up` is in the parent's space. */
static bool turns_steadily(const bone_path *path, float up[3])
{
    float total = 0;
    for (uint32_t frame = 1; frame < path->frame_count; frame++) {
        float turn[4];
        rotation_from_to(path->locals[frame - 1].rotation, path->locals[frame].rotation, turn);
        path->strides[frame - 1] =
            2 * atan2f(glm_vec3_dot(turn, up) * copysignf(1, turn[3]), fabsf(turn[3]));
        total += path->strides[frame - 1];
    }
    /* After whole turns a bone is back at its start, so comparing the ends is more exact. */
    const float last = fabsf(path->strides[path->frame_count - 2]);
    return fabsf(remainderf(total, 2 * GLM_PIf)) > 2.5F * last && judge_strides(path) == STEADY;
}

/* Along one axis, or with `axis` FLN_NONE over the ground in any direction. */
static progress progress_along(const bone_path *path, int axis)
{
    for (uint32_t frame = 1; frame < path->frame_count; frame++) {
        const float *from = path->series[frame - 1].values;
        const float *to = path->series[frame].values;
        path->strides[frame - 1] =
            axis == FLN_NONE ? hypotf(to[0] - from[0], to[2] - from[2]) : to[axis] - from[axis];
    }
    return judge_strides(path);
}

static void forget_axis(const bone_path *path, int axis)
{
    for (uint32_t frame = 0; frame < path->frame_count; frame++) {
        path->series[frame].values[POSITION + axis] = 0;
    }
}

/* Keeps only the tilt: which way is up, as the bone sees it. */
static void remove_heading(const bone_path *path, const float up[3])
{
    for (uint32_t frame = 0; frame < path->frame_count; frame++) {
        const float *rotation = path->locals[frame].rotation;
        const float inverse[4] = {-rotation[0], -rotation[1], -rotation[2], rotation[3]};
        float *values = path->series[frame].values;
        quat_rotate(inverse, up, values + ORIENTATION);
        values[ORIENTATION + 3] = 0;
    }
}

static void world_axis_in(const matrix *space, int axis, float direction[3])
{
    for (int part = 0; part < 3; part++) {
        direction[part] = space->columns[part][axis];
    }
    glm_vec3_normalize(direction);
}

uint8_t travel_remove(const bone_path *path, const matrix *parent)
{
    float up[3];
    world_axis_in(parent, 1, up);
    const bool turns = turns_steadily(path, up);
    const bool follows_arc = turns && progress_along(path, FLN_NONE) == STEADY;
    const progress along[3] = {progress_along(path, 0), progress_along(path, 1),
                               progress_along(path, 2)};
    /* On a slanting course, the body's sway can hide that the lesser axis is steady too. */
    const bool walks = along[0] == STEADY || along[2] == STEADY;
    uint8_t travels = turns ? TRAVEL_TURNS : 0;
    for (int axis = 0; axis < 3; axis++) {
        if (along[axis] == STEADY ||
            (axis != 1 && (follows_arc || (walks && along[axis] == DRIFTS)))) {
            forget_axis(path, axis);
            travels |= (uint8_t)(1 << axis);
        }
    }
    if (turns) {
        remove_heading(path, up);
    }
    return travels;
}

void travel_confine(uint8_t travels, const matrix *parent, const fln_transform *first,
                    fln_transform *arrival)
{
    if (!(travels & TRAVEL_TURNS)) {
        memcpy(arrival->rotation, first->rotation, sizeof arrival->rotation);
    }
    for (int axis = 0; axis < 3; axis++) {
        float direction[3];
        float back[3];
        world_axis_in(parent, axis, direction);
        glm_vec3_sub((float *)first->translation, arrival->translation, back);
        if (!(travels & 1 << axis)) {
            glm_vec3_muladds(direction, glm_vec3_dot(back, direction), arrival->translation);
        }
    }
}
