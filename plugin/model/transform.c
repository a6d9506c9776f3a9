#include "model/transform.h"

#include <math.h>
#include <string.h>

static void load_quat(const float source[4], versor target)
{
    memcpy(target, source, sizeof(versor));
}

void quat_multiply(const float a[4], const float b[4], float result[4])
{
    versor left;
    versor right;
    versor product;
    load_quat(a, left);
    load_quat(b, right);
    glm_quat_mul(left, right, product);
    memcpy(result, product, sizeof product);
}

void quat_rotate(const float rotation[4], const float vector[3], float result[3])
{
    versor turn;
    vec3 source = {vector[0], vector[1], vector[2]};
    load_quat(rotation, turn);
    glm_quat_rotatev(turn, source, result);
}

void quat_normalize(float rotation[4])
{
    versor unit;
    load_quat(rotation, unit);
    glm_quat_normalize(unit);
    memcpy(rotation, unit, sizeof unit);
}

void quat_align(const float reference[4], float rotation[4])
{
    float dot = 0;
    for (int part = 0; part < 4; part++) {
        dot += reference[part] * rotation[part];
    }
    for (int part = 0; dot < 0 && part < 4; part++) {
        rotation[part] = -rotation[part];
    }
}

void quat_slerp(const float from[4], const float to[4], float t, float result[4])
{
    versor start;
    versor end;
    load_quat(from, start);
    load_quat(to, end);
    float cosine = glm_quat_dot(start, end);
    if (cosine < 0) {
        glm_vec4_negate(end);
        cosine = -cosine;
    }
    /* glm_quat_slerp loses small angles in acos; below 1 degree a straight line is exact. */
    float from_share = 1 - t;
    float to_share = t;
    if (cosine < 0.99996F) {
        const double angle = acos((double)cosine);
        const double sine = sin(angle);
        from_share = (float)(sin((1 - (double)t) * angle) / sine);
        to_share = (float)(sin((double)t * angle) / sine);
    }
    for (int i = 0; i < 4; i++) {
        result[i] = start[i] * from_share + end[i] * to_share;
    }
    if (t != 0) {
        quat_normalize(result);
    }
}

static void any_perpendicular(vec3 direction, vec3 result)
{
    const bool mostly_x = fabsf(direction[0]) > 0.7F * glm_vec3_norm(direction);
    glm_vec3_cross(direction, mostly_x ? GLM_YUP : GLM_XUP, result);
    glm_vec3_normalize(result);
}

void quat_between(const float from[3], const float to[3], float result[4])
{
    vec3 start = {from[0], from[1], from[2]};
    vec3 end = {to[0], to[1], to[2]};
    glm_vec3_normalize(start);
    glm_vec3_normalize(end);
    /* The half-way vector keeps its precision near half a turn, where 1 + dot does not. */
    vec3 half;
    glm_vec3_add(start, end, half);
    if (glm_vec3_norm2(half) < 1e-12F && glm_vec3_norm2(start) > 0) {
        any_perpendicular(start, result);
        result[3] = 0;
        return;
    }
    glm_vec3_cross(start, half, result);
    result[3] = glm_vec3_norm2(half) / 2;
    quat_normalize(result);
}

void quat_from_degrees(const float degrees[3], float result[4])
{
    load_quat((float[4]){0, 0, 0, 1}, result);
    for (int axis = 0; axis < 3; axis++) {
        const double half = (double)degrees[axis] * GLM_PI / 360;
        float turn[4] = {0, 0, 0, (float)cos(half)};
        turn[axis] = (float)sin(half);
        quat_multiply(turn, result, result);
    }
}

double quat_angle(const float a[4], const float b[4])
{
    double apart = 0;
    double together = 0;
    for (int i = 0; i < 4; i++) {
        apart += ((double)a[i] - (double)b[i]) * ((double)a[i] - (double)b[i]);
        together += ((double)a[i] + (double)b[i]) * ((double)a[i] + (double)b[i]);
    }
    return 4 * atan2(sqrt(fmin(apart, together)), sqrt(fmax(apart, together)));
}

void transform_to_matrix(const fln_transform *transform, mat4 matrix)
{
    /* glm_quat_mat4 divides by the length where its square is needed. */
    versor rotation;
    load_quat(transform->rotation, rotation);
    glm_quat_normalize(rotation);
    glm_quat_mat4(rotation, matrix);
    for (int axis = 0; axis < 3; axis++) {
        glm_vec4_scale(matrix[axis], transform->scale[axis], matrix[axis]);
        matrix[3][axis] = transform->translation[axis];
    }
}

/* Gives each axis that was scaled to nothing a direction that completes a right-handed set. */
static void complete_axes(mat3 axes)
{
    int first = 0;
    while (first < 2 && glm_vec3_norm2(axes[first]) == 0) {
        first++;
    }
    float *a = axes[first];
    float *b = axes[(first + 1) % 3];
    float *c = axes[(first + 2) % 3];
    if (glm_vec3_norm2(a) == 0) {
        glm_mat3_identity(axes);
        return;
    }
    if (glm_vec3_norm2(b) == 0) {
        glm_vec3_cross(c, a, b);
    }
    glm_vec3_crossn(a, b, c);
    if (glm_vec3_norm2(c) == 0) {
        any_perpendicular(a, c);
    }
    glm_vec3_crossn(c, a, b);
}

void transform_from_matrix(const float *matrix, fln_transform *transform)
{
    mat3 axes;
    for (size_t axis = 0; axis < 3; axis++) {
        memcpy(axes[axis], matrix + 4 * axis, sizeof(vec3));
        transform->translation[axis] = matrix[12 + axis];
        transform->scale[axis] = glm_vec3_norm(axes[axis]);
        glm_vec3_normalize(axes[axis]);
    }
    if (glm_mat3_det(axes) < 0) {
        transform->scale[0] = -transform->scale[0];
        glm_vec3_negate(axes[0]);
    }
    complete_axes(axes);
    versor rotation;
    glm_mat3_quat(axes, rotation);
    glm_quat_normalize(rotation);
    memcpy(transform->rotation, rotation, sizeof rotation);
}

void matrix_vector(const float *matrix, const float vector[3], float result[3])
{
    const vec3 source = {vector[0], vector[1], vector[2]};
    for (int i = 0; i < 3; i++) {
        result[i] = matrix[i] * source[0] + matrix[4 + i] * source[1] + matrix[8 + i] * source[2];
    }
}

void matrix_point(const float *matrix, const float point[3], float result[3])
{
    matrix_vector(matrix, point, result);
    for (int i = 0; i < 3; i++) {
        result[i] += matrix[12 + i];
    }
}

bool floats_are_finite(const float *values, size_t count)
{
    /* No early exit and no float comparison, so that the compiler vectorises the loop. */
    const uint32_t exponent = 0x7F800000;
    uint32_t carries = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t bits = 0;
        memcpy(&bits, values + i, sizeof bits);
        carries |= (bits & exponent) + (1U << 23);
    }
    return carries >> 31 == 0;
}

bool transforms_are_finite(const fln_transform *transforms, size_t count)
{
    return floats_are_finite((const float *)transforms,
                             count * (sizeof(fln_transform) / sizeof(float)));
}
