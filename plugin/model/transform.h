/* Scalar transform maths, wrapping cglm and replacing its inaccurate functions. Not for kernels. */
#pragma once

#include <flounce/core.h>

#include <cglm/mat4.h>
#include <cglm/quat.h>
#include <cglm/vec3.h>

#include <stdbool.h>

#define TRANSFORM_IDENTITY ((fln_transform){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}})

/* cglm needs aligned arguments that are not const. These take any floats, and their results may
 * overlap their arguments. */
void quat_multiply(const float a[4], const float b[4], float result[4]);
void quat_rotate(const float rotation[4], const float vector[3], float result[3]);
/* A zero quaternion becomes the identity. */
void quat_normalize(float rotation[4]);
/* Negates `rotation` if that brings it nearer to `reference`. */
void quat_align(const float reference[4], float rotation[4]);
/* Along the shorter way; exact at t = 0. */
void quat_slerp(const float from[4], const float to[4], float t, float result[4]);
/* The shortest arc between two directions of any length, however small the angle. */
void quat_between(const float from[3], const float to[3], float result[4]);
/* Degrees about the fixed X, then Y, then Z axis. */
void quat_from_degrees(const float degrees[3], float result[4]);
/* The angle between two rotations in radians, accurate near 0. */
double quat_angle(const float a[4], const float b[4]);

void transform_to_matrix(const fln_transform *transform, mat4 matrix);
/* Shear is dropped, a mirror becomes a negative X scale, and a zero scale stays finite. */
void transform_from_matrix(const float *matrix, fln_transform *transform);

void matrix_point(const float *matrix, const float point[3], float result[3]);
void matrix_vector(const float *matrix, const float vector[3], float result[3]);

bool floats_are_finite(const float *values, size_t count);
bool transforms_are_finite(const fln_transform *transforms, size_t count);
