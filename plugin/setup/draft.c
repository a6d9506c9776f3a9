#include "setup/draft.h"

#include "model/transform.h"

#include <math.h>

#define ANGLE_STEP 0.1

draft draft_start(const fln_rig *rig, arena *memory)
{
    draft recipe = {.root = json_object(), .rig = rig, .memory = memory};
    draft_set(&recipe, recipe.root, "version", json_integer(RECIPE_VERSION));
    return recipe;
}

fln_recipe *draft_finish(draft *recipe, const fln_recipe *base, fln_error *error)
{
    if (recipe->memory->failed) {
        json_decref(recipe->root);
        recipe->root = NULL;
    }
    fln_recipe *made = recipe_from_json(recipe->rig->base.context, recipe->root,
                                        base ? base->name : "automatic set-up", error);
    if (made && base) {
        made->comments = json_incref(base->comments);
    }
    return made;
}

void draft_set(draft *recipe, json_t *owner, const char *key, json_t *value)
{
    recipe->memory->failed |= json_object_set_new(owner, key, value) != 0;
}

void draft_append(draft *recipe, json_t *owner, const char *key, json_t *value)
{
    if (!json_object_get(owner, key)) {
        draft_set(recipe, owner, key, json_array());
    }
    recipe->memory->failed |= json_array_append_new(json_object_get(owner, key), value) != 0;
}

json_t *draft_add(draft *recipe, json_t *owner, const char *key)
{
    json_t *item = json_object();
    draft_append(recipe, owner, key, item);
    return recipe->memory->failed ? NULL : item;
}

json_t *draft_bone(const draft *recipe, int32_t bone)
{
    return json_string(rig_unique_name(recipe->rig, bone, recipe->memory));
}

/* Adding zero turns -0 into 0. */
static float rounded(float value, double step)
{
    return (step > 0 ? (float)(round(value / step) * step) : value) + 0.0F;
}

json_t *draft_length(const draft *recipe, float length)
{
    return json_from_float(rounded(length, recipe->length_step));
}

json_t *draft_vector(const float vector[3], double step)
{
    const float values[3] = {rounded(vector[0], step), rounded(vector[1], step),
                             rounded(vector[2], step)};
    return json_from_floats(values, 3);
}

json_t *draft_rotation(const float x_axis[3], const float y_axis[3], double step)
{
    /* Z and Y aim the X axis. The turn about X is what then remains of the Y axis. */
    vec3 rotation = {0, glm_deg(atan2f(-x_axis[2], hypotf(x_axis[0], x_axis[1]))),
                     glm_deg(atan2f(x_axis[1], x_axis[0]))};
    versor back;
    vec3 up;
    quat_from_degrees(rotation, back);
    glm_quat_conjugate(back, back);
    quat_rotate(back, y_axis, up);
    rotation[0] = glm_deg(atan2f(up[2], up[1]));
    return draft_vector(rotation, step);
}

void draft_capsule(draft *recipe, json_t *collider, const float from[3], const float to[3],
                   float radius, float end_radius)
{
    vec3 centre;
    vec3 axis;
    glm_vec3_center((float *)from, (float *)to, centre);
    glm_vec3_sub((float *)to, (float *)from, axis);
    const float length = glm_vec3_norm(axis);
    const bool is_sphere = length <= recipe->length_step;
    draft_set(recipe, collider, "shape", json_string(is_sphere ? "sphere" : "capsule"));
    draft_set(recipe, collider, "offset", draft_vector(centre, recipe->length_step));
    draft_set(recipe, collider, "radius", draft_length(recipe, radius));
    if (is_sphere) {
        return;
    }
    if (rounded(end_radius, recipe->length_step) != rounded(radius, recipe->length_step)) {
        draft_set(recipe, collider, "end_radius", draft_length(recipe, end_radius));
    }
    draft_set(recipe, collider, "length", draft_length(recipe, length));
    const double step = recipe->length_step > 0 ? ANGLE_STEP : 0;
    const vec3 rotation = {glm_deg(atan2f(axis[2], hypotf(axis[0], axis[1]))), 0,
                           glm_deg(atan2f(-axis[0], axis[1]))};
    if (rounded(rotation[0], step) != 0 || rounded(rotation[2], step) != 0) {
        draft_set(recipe, collider, "rotation", draft_vector(rotation, step));
    }
}

void draft_box(draft *recipe, json_t *collider, const float centre[3], float axes[3][3],
               const float size[3])
{
    draft_set(recipe, collider, "shape", json_string("box"));
    draft_set(recipe, collider, "offset", draft_vector(centre, recipe->length_step));
    draft_set(recipe, collider, "size", draft_vector(size, recipe->length_step));
    draft_set(recipe, collider, "rotation", draft_rotation(axes[0], axes[1], ANGLE_STEP));
}
