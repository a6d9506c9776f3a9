/* A model's matrix is
 *   T * Roffset * Rpivot * Rpre * R * Rpost^-1 * Rpivot^-1 * Soffset * Spivot * S * Spivot^-1,
 * which is always one translation, one rotation and one scale. */
#include "model/transform.h"
#include "formats/fbx/scene.h"

static bool is_zero(const double vector[3])
{
    return vector[0] == 0 && vector[1] == 0 && vector[2] == 0;
}

static void invert(float rotation[4])
{
    for (int axis = 0; axis < 3; axis++) {
        rotation[axis] = -rotation[axis];
    }
}

/* Puts pre- and post-rotation around `rotation`, or takes them off it. */
static void wrap_rotation(const fbx_model *model, const fbx_parts *parts, bool undo,
                          float rotation[4])
{
    float turn[4];
    if (model->rotation_active && !is_zero(parts->values[FBX_PRE_ROTATION])) {
        fbx_euler_to_quat(parts->values[FBX_PRE_ROTATION], FBX_ORDER_XYZ, turn);
        if (undo) {
            invert(turn);
        }
        quat_multiply(turn, rotation, rotation);
    }
    if (model->rotation_active && !is_zero(parts->values[FBX_POST_ROTATION])) {
        fbx_euler_to_quat(parts->values[FBX_POST_ROTATION], FBX_ORDER_XYZ, turn);
        if (!undo) {
            invert(turn);
        }
        quat_multiply(rotation, turn, rotation);
    }
}

static void model_rotation(const fbx_model *model, const fbx_parts *parts, float rotation[4])
{
    fbx_euler_to_quat(parts->values[FBX_ROTATION], model->order, rotation);
    wrap_rotation(model, parts, false, rotation);
}

/* How far offsets and pivots carry the model's origin from its translation. */
static void pivot_shift(const fbx_parts *parts, const float rotation[4], double shift[3])
{
    const double(*values)[3] = parts->values;
    float lever[3];
    for (int axis = 0; axis < 3; axis++) {
        lever[axis] = (float)(values[FBX_SCALING_OFFSET][axis] - values[FBX_ROTATION_PIVOT][axis] +
                              values[FBX_SCALING_PIVOT][axis] * (1 - values[FBX_SCALING][axis]));
    }
    quat_rotate(rotation, lever, lever);
    for (int axis = 0; axis < 3; axis++) {
        shift[axis] = values[FBX_ROTATION_OFFSET][axis] + values[FBX_ROTATION_PIVOT][axis] +
                      (double)lever[axis];
    }
}

fln_transform fbx_model_transform(const fbx_model *model, const fbx_parts *parts)
{
    fln_transform transform;
    double shift[3];
    model_rotation(model, parts, transform.rotation);
    pivot_shift(parts, transform.rotation, shift);
    for (int axis = 0; axis < 3; axis++) {
        transform.translation[axis] = (float)(parts->values[FBX_TRANSLATION][axis] + shift[axis]);
        transform.scale[axis] = (float)parts->values[FBX_SCALING][axis];
    }
    return transform;
}

void fbx_model_set_rotation(const fbx_model *model, const float rotation[4], fbx_parts *parts)
{
    float own[4] = {rotation[0], rotation[1], rotation[2], rotation[3]};
    wrap_rotation(model, parts, true, own);
    fbx_euler_follow(own, model->order, parts->values[FBX_ROTATION]);
}

static void model_shift(const fbx_model *model, const fbx_parts *parts, double shift[3])
{
    float rotation[4];
    model_rotation(model, parts, rotation);
    pivot_shift(parts, rotation, shift);
}

void fbx_model_set_translation(const fbx_model *model, const float translation[3], fbx_parts *parts)
{
    double shift[3];
    model_shift(model, parts, shift);
    for (int axis = 0; axis < 3; axis++) {
        parts->values[FBX_TRANSLATION][axis] = (double)translation[axis] - shift[axis];
    }
}

void fbx_model_keep_origin(const fbx_model *model, const fbx_parts *before, fbx_parts *parts)
{
    double old_shift[3];
    double shift[3];
    model_shift(model, before, old_shift);
    model_shift(model, parts, shift);
    for (int axis = 0; axis < 3; axis++) {
        parts->values[FBX_TRANSLATION][axis] =
            before->values[FBX_TRANSLATION][axis] + (old_shift[axis] - shift[axis]);
    }
}

static fln_transform convert(fln_transform transform, double factor, const float *turn,
                             float mirror)
{
    for (int axis = 0; axis < 3; axis++) {
        transform.translation[axis] = (float)((double)transform.translation[axis] * factor);
    }
    if (turn) {
        quat_rotate(turn, transform.translation, transform.translation);
        quat_multiply(turn, transform.rotation, transform.rotation);
        glm_vec3_scale(transform.translation, mirror, transform.translation);
        glm_vec3_scale(transform.scale, mirror, transform.scale);
    }
    return transform;
}

fln_transform fbx_from_file(const fbx_scene *scene, bool top_level, fln_transform transform)
{
    return convert(transform, scene->metres_per_unit, top_level ? scene->turn : NULL,
                   scene->mirror);
}

fln_transform fbx_to_file(const fbx_scene *scene, bool top_level, fln_transform transform)
{
    const float back[4] = {-scene->turn[0], -scene->turn[1], -scene->turn[2], scene->turn[3]};
    return convert(transform, 1 / scene->metres_per_unit, top_level ? back : NULL, scene->mirror);
}
