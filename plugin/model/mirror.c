#include "model/mirror.h"

#include "model/bone_size.h"
#include "model/transform.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static const char *const sides[][2] = {
    {"Left", "Right"}, {"left", "right"}, {"LEFT", "RIGHT"}, {"左", "右"}, {"L", "R"}, {"l", "r"},
};

/* A lone letter is a side only as a word of its own: "Arm_L", "LArm" and "lArm", not "Leg". */
static bool is_side_mark(const char *name, const char *mark, size_t length)
{
    if (length > 1) {
        return true;
    }
    const bool inside_word =
        mark > name && islower((unsigned char)*mark) && isalpha((unsigned char)mark[-1]);
    return !inside_word && !islower((unsigned char)mark[1]);
}

static int32_t swap_side(const fln_rig *rig, const char *name, const char *from, const char *to)
{
    const size_t length = strlen(from);
    for (const char *mark = strstr(name, from); mark; mark = strstr(mark + 1, from)) {
        char other[512];
        snprintf(other, sizeof other, "%.*s%s%s", (int)(mark - name), name, to, mark + length);
        const int32_t twin = is_side_mark(name, mark, length) ? rig_lookup(rig, other) : FLN_NONE;
        if (twin != FLN_NONE) {
            return twin;
        }
    }
    return FLN_NONE;
}

int32_t mirror_bone(const fln_rig *rig, int32_t bone)
{
    for (size_t i = 0; i < 2 * COUNT_OF(sides); i++) {
        const char *const *pair = sides[i / 2];
        const int32_t twin = swap_side(rig, rig->names[bone], pair[i % 2], pair[1 - i % 2]);
        if (twin != FLN_NONE) {
            return twin;
        }
    }
    return FLN_NONE;
}

int mirror_side_axis(const fln_rig *rig, int32_t bone, int32_t twin)
{
    /* A rig faces along an axis, but may be posed a little unevenly. */
    vec3 apart;
    glm_vec3_sub(rig->rest_matrices[twin].columns[3], rig->rest_matrices[bone].columns[3], apart);
    glm_vec3_abs(apart, apart);
    return apart[2] > 2 * apart[0] && apart[2] > apart[1] ? 2 : 0;
}

void mirror_axes(const fln_rig *rig, int32_t bone, int32_t twin, matrix *across)
{
    matrix from;
    matrix to;
    bone_unit_axes(&rig->rest_matrices[bone], &from);
    bone_unit_axes(&rig->rest_matrices[twin], &to);
    const int side = mirror_side_axis(rig, bone, twin);
    glm_vec3_zero(from.columns[3]);
    glm_vec3_zero(to.columns[3]);
    for (int axis = 0; axis < 3; axis++) {
        from.columns[axis][side] = -from.columns[axis][side];
    }
    glm_mat4_transpose(to.columns);
    glm_mat4_mul(to.columns, from.columns, across->columns);
}
