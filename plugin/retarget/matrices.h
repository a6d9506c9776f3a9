/* Helpers for component-space matrices. */
#pragma once

#include "model/rig.h"
#include "model/transform.h"

#include <math.h>

/* The rotation of a matrix that may also scale. */
static inline void rotation_of(const matrix *placed, versor rotation)
{
    fln_transform parts;
    transform_from_matrix(placed->values, &parts);
    glm_vec4_ucopy(parts.rotation, rotation);
}

/* The length of a matrix's axis: how large that bone's unit is. */
static inline float axis_length(const matrix *placed, int axis)
{
    const float *column = placed->columns[axis];
    return sqrtf(column[0] * column[0] + column[1] * column[1] + column[2] * column[2]);
}

/* How a bone has moved from rest: its matrix times the inverse of its resting one. False, with the
 * identity, if it has no size. */
static inline bool change_from_rest(const fln_rig *rig, const matrix *matrices, int32_t bone,
                                    matrix *change)
{
    matrix now = matrices[bone];
    glm_mat4_inv(rig->rest_matrices[bone].columns, change->columns);
    glm_mat4_mul(now.columns, change->columns, change->columns);
    if (!floats_are_finite(change->values, 16)) {
        glm_mat4_identity(change->columns);
        return false;
    }
    return true;
}

/* The rotation of that change. */
static inline void turn_from_rest(const fln_rig *rig, const matrix *matrices, int32_t bone,
                                  versor turn)
{
    matrix change;
    change_from_rest(rig, matrices, bone, &change);
    rotation_of(&change, turn);
}

/* Where a point that rests at `resting` is now, if the bone carries it. */
static inline void carry_point(const fln_rig *rig, const matrix *matrices, int32_t bone,
                               const float resting[3], float now[3])
{
    matrix change;
    change_from_rest(rig, matrices, bone, &change);
    matrix_point(change.values, resting, now);
}
