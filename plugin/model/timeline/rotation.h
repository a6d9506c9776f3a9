/* Differences and blends of rotations and bone-local transforms. Results may overlap arguments. */
#pragma once

#include "model/transform.h"

#include <math.h>

#define DEGREES_PER_RADIAN 57.29577951308232

/* The rotation in the parent's space that takes `from` to `to`. */
void rotation_from_to(const float from[4], const float to[4], float turn[4]);
/* The same rotation in the bone's own space. */
void rotation_offset(const float from[4], const float to[4], float turn[4]);

/* That offset as a rotation vector (axis times radians) along the shorter arc; and the inverse. */
void rotation_step(const float from[4], const float to[4], float step[3]);
void rotation_advance(const float from[4], const float step[3], float to[4]);

fln_transform transform_blend(const fln_transform *from, const fln_transform *to, float share);

/* The largest difference between two rows: in radians, or for a translation or a scale relative
 * to its length. */
float transforms_difference(const fln_transform *a, const fln_transform *b, size_t count);

static inline float distance_between(const float a[3], const float b[3])
{
    const float x = a[0] - b[0];
    const float y = a[1] - b[1];
    const float z = a[2] - b[2];
    return sqrtf(x * x + y * y + z * z);
}

/* The most that a matrix stretches one of its axes. */
float matrix_scale(const float matrix[16]);
