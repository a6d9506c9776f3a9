#include "model/bone_size.h"

#include "model/transform.h"

#include <math.h>

float bone_volume(const matrix *bone)
{
    vec3 normal;
    glm_vec3_cross((float *)bone->columns[0], (float *)bone->columns[1], normal);
    return fabsf(glm_vec3_dot(normal, (float *)bone->columns[2]));
}

static float ratio_to_rest(float now, float rest)
{
    const float ratio = now / rest;
    return isfinite(ratio) && fabsf(ratio - 1) > SAME_SIZE ? ratio : 1;
}

static float thickening(float volume, float rest_volume)
{
    const float ratio = ratio_to_rest(volume, rest_volume);
    return ratio == 1 ? 1 : cbrtf(ratio);
}

bone_size bone_size_of(const matrix *bone)
{
    bone_size size = {.volume = bone_volume(bone)};
    for (int axis = 0; axis < 3; axis++) {
        size.axes[axis] = glm_vec3_norm((float *)bone->columns[axis]);
    }
    return size;
}

bool bone_growth(const bone_size *rest, const matrix *bone, float growth[3])
{
    bool has_changed = false;
    for (int axis = 0; axis < 3; axis++) {
        growth[axis] = ratio_to_rest(glm_vec3_norm((float *)bone->columns[axis]), rest->axes[axis]);
        has_changed |= growth[axis] != 1;
    }
    return has_changed;
}

float bone_thickening(float rest_volume, const matrix *bone)
{
    return thickening(bone_volume(bone), rest_volume);
}

float bone_own_thickening(const fln_transform *rest, const fln_transform *bone)
{
    return thickening(fabsf(bone->scale[0] * bone->scale[1] * bone->scale[2]),
                      fabsf(rest->scale[0] * rest->scale[1] * rest->scale[2]));
}

float bone_even_growth(const bone_size *rest, const matrix *bone)
{
    vec3 growth;
    return bone_growth(rest, bone, growth)
               ? glm_clamp(1, glm_vec3_min(growth), glm_vec3_max(growth))
               : 1;
}

void bone_unit_axes(const matrix *bone_matrix, matrix *axes)
{
    vec4 *frame = axes->columns;
    glm_mat4_copy((vec4 *)bone_matrix->columns, frame);
    bool collapsed = false;
    for (int axis = 0; axis < 3; axis++) {
        glm_vec3_normalize(frame[axis]);
        collapsed |= !(glm_vec3_norm2(frame[axis]) > 0.5F);
    }
    if (collapsed) {
        fln_transform upright;
        transform_from_matrix(bone_matrix->values, &upright);
        glm_vec3_one(upright.scale);
        transform_to_matrix(&upright, frame);
    }
}
