/* Poses in component space, as game engines keep them: scales multiply axis by axis, so that no
 * transform has shear. */
#include "jiggle/machine.h"

#include "model/transform.h"

static float divided(float value, float scale)
{
    return fabsf(scale) > 1e-20F ? value / scale : value;
}

/* Through a mirror, a rotation turns the other way about the axes that lie in the mirror. */
static void mirror_rotation(const float scale[3], float rotation[4])
{
    for (int axis = 0; axis < 3; axis++) {
        rotation[axis] *= (scale[(axis + 1) % 3] < 0) == (scale[(axis + 2) % 3] < 0) ? 1 : -1;
    }
}

static fln_transform relative_to(const fln_transform *parent, const fln_transform *bone)
{
    fln_transform local = *bone;
    float back[4] = {-parent->rotation[0], -parent->rotation[1], -parent->rotation[2],
                     parent->rotation[3]};
    quat_normalize(back);
    glm_vec3_sub(local.translation, (float *)parent->translation, local.translation);
    quat_rotate(back, local.translation, local.translation);
    quat_multiply(back, bone->rotation, local.rotation);
    mirror_rotation(parent->scale, local.rotation);
    for (int axis = 0; axis < 3; axis++) {
        local.translation[axis] = divided(local.translation[axis], parent->scale[axis]);
        local.scale[axis] = divided(local.scale[axis], parent->scale[axis]);
    }
    return local;
}

static void place_below(const fln_transform *parent, fln_transform local, fln_transform *bone)
{
    glm_vec3_mul(local.translation, (float *)parent->scale, local.translation);
    quat_rotate(parent->rotation, local.translation, local.translation);
    glm_vec3_add(local.translation, (float *)parent->translation, bone->translation);
    mirror_rotation(parent->scale, local.rotation);
    quat_multiply(parent->rotation, local.rotation, bone->rotation);
    quat_normalize(bone->rotation);
}

static void list_to_local(const fln_rig *rig, const bone_list *bones,
                          const fln_transform *component, fln_transform *local)
{
    for (uint32_t i = 0; i < bones->count; i++) {
        const int32_t bone = bones->items[i];
        const int32_t parent = rig->parents[bone];
        local[bone] = parent == FLN_NONE ? component[bone]
                                         : relative_to(&component[parent], &component[bone]);
    }
}

void pose_to_local(const solver_plan *plan, const fln_transform *component, fln_transform *local)
{
    list_to_local(plan->rig, &plan->chains.read, component, local);
    list_to_local(plan->rig, &plan->passengers, component, local);
}

void pose_to_component(const solver_plan *plan, const fln_transform *local,
                       fln_transform *component)
{
    for (uint32_t i = 0; i < plan->followers.count; i++) {
        const int32_t bone = plan->followers.items[i];
        const int32_t parent = plan->rig->parents[bone];
        const fln_transform *above = parent == FLN_NONE ? &TRANSFORM_IDENTITY : &component[parent];
        place_below(above, local[bone], &component[bone]);
        if (plan->chains.scaled.count > 0) {
            glm_vec3_mul((float *)above->scale, (float *)local[bone].scale, component[bone].scale);
        }
    }
}
