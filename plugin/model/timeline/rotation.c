#include "model/timeline/rotation.h"

void rotation_from_to(const float from[4], const float to[4], float turn[4])
{
    const float inverse[4] = {-from[0], -from[1], -from[2], from[3]};
    quat_multiply(to, inverse, turn);
}

void rotation_offset(const float from[4], const float to[4], float turn[4])
{
    const float inverse[4] = {-from[0], -from[1], -from[2], from[3]};
    quat_multiply(inverse, to, turn);
}

void rotation_step(const float from[4], const float to[4], float step[3])
{
    float turn[4];
    rotation_offset(from, to, turn);
    const float sine = glm_vec3_norm(turn);
    const float scale = sine > 1e-4F ? 2 * atan2f(sine, fabsf(turn[3])) / sine : 2;
    glm_vec3_scale(turn, copysignf(scale, turn[3]), step);
}

void rotation_advance(const float from[4], const float step[3], float to[4])
{
    const float angle = sqrtf(step[0] * step[0] + step[1] * step[1] + step[2] * step[2]);
    const float scale = angle > 1e-4F ? sinf(angle / 2) / angle : 0.5F;
    const float turn[4] = {step[0] * scale, step[1] * scale, step[2] * scale, cosf(angle / 2)};
    quat_multiply(from, turn, to);
}

fln_transform transform_blend(const fln_transform *from, const fln_transform *to, float share)
{
    fln_transform blend;
    for (int axis = 0; axis < 3; axis++) {
        blend.translation[axis] = glm_lerp(from->translation[axis], to->translation[axis], share);
        blend.scale[axis] = glm_lerp(from->scale[axis], to->scale[axis], share);
    }
    quat_slerp(from->rotation, to->rotation, share, blend.rotation);
    return blend;
}

float matrix_scale(const float matrix[16])
{
    static const float origin[3];
    return fmaxf(distance_between(matrix, origin),
                 fmaxf(distance_between(matrix + 4, origin), distance_between(matrix + 8, origin)));
}

static float relative_distance(const float from[3], const float to[3])
{
    const float length = distance_between(from, (float[3]){0});
    return length > 0 ? distance_between(from, to) / length : 0;
}

float transforms_difference(const fln_transform *a, const fln_transform *b, size_t count)
{
    float largest = 0;
    for (size_t index = 0; index < count; index++) {
        float turn[4];
        rotation_offset(a[index].rotation, b[index].rotation, turn);
        const float shift = relative_distance(a[index].translation, b[index].translation);
        const float growth = relative_distance(a[index].scale, b[index].scale);
        largest = glm_max(glm_max(largest, 2 * glm_vec3_norm(turn)), glm_max(shift, growth));
    }
    return largest;
}
