/* The sizes that a chain's settings give its points: radii, virtual tips and `vrm` tails. */
#include "jiggle/chains/chains.h"

#include "model/transform.h"
#include "recipe/keys.h"

static const float *rest_position(const fln_rig *rig, int32_t bone)
{
    return rig->rest_matrices[bone].columns[3];
}

/* From metres along the bone's normalised axes to its own units. */
static void to_bone_units(const fln_rig *rig, int32_t bone, const float metres[3], float result[3])
{
    for (int axis = 0; axis < 3; axis++) {
        const float scale = glm_vec3_norm((float *)rig->rest_matrices[bone].columns[axis]);
        result[axis] = scale > 0 ? metres[axis] / scale : 0;
    }
}

/* Along the bone's normalised axes: on from the nearest ancestor that stands apart from it. */
static void straight_on(const fln_rig *rig, int32_t bone, vec3 direction)
{
    for (int32_t above = rig->parents[bone]; above != FLN_NONE; above = rig->parents[above]) {
        vec3 apart;
        glm_vec3_sub((float *)rest_position(rig, bone), (float *)rest_position(rig, above), apart);
        if (glm_vec3_norm(apart) > 1e-5F * rig->size) {
            for (int axis = 0; axis < 3; axis++) {
                direction[axis] =
                    glm_vec3_dot(apart, (float *)rig->rest_matrices[bone].columns[axis]);
            }
            to_bone_units(rig, bone, direction, direction);
            return;
        }
    }
    glm_vec3_copy(GLM_YUP, direction);
}

static void place_tip(const fln_rig *rig, const bound_chain *chain, chain_point *tip)
{
    const chain_settings *settings = chain->settings;
    vec3 way;
    glm_vec3_copy((float *)settings->tip_direction, way);
    chain_mirror_vector(rig, chain, tip->bone, way);
    if (glm_vec3_norm2(way) == 0) {
        straight_on(rig, tip->bone, way);
    }
    glm_vec3_scale_as(way, settings->tip_length, way);
    to_bone_units(rig, tip->bone, way, tip->offset);
    tip->length = settings->tip_length;
}

static void apply_joint(const fln_rig *rig, const bound_chain *chain, chain_point *point)
{
    const joint_settings *joint = point->joint;
    if (joint->rigid) {
        glm_vec3_zero(point->tail);
    } else if (!isnan(joint->tail[0])) {
        glm_vec3_copy((float *)joint->tail, point->tail);
        chain_mirror_vector(rig, chain, point->bone, point->tail);
        to_bone_units(rig, point->bone, point->tail, point->tail);
    }
    point->tail_radius = isnan(joint->radius) ? point->tail_radius : joint->radius;
}

/* Going backward leaves each bone with the tail of its first child. */
static void choose_tails(const fln_rig *rig, const bound_chain *chain, chain_point *points)
{
    for (uint32_t at = chain->first_point + chain->point_count; at-- > chain->first_point;) {
        chain_point *point = &points[at];
        if (point->joint) {
            apply_joint(rig, chain, point);
        }
        if (point->parent == FLN_NONE) {
            continue;
        }
        chain_point *parent = &points[point->parent];
        const float *offset = point->is_tip ? point->offset : rig->rest[point->bone].translation;
        glm_vec3_copy((float *)offset, parent->tail);
        parent->tail_radius = point->radius;
        if (parent->joint && !isnan(parent->joint->radius)) {
            point->radius = parent->joint->radius;
        }
    }
}

/* A hand closes on what it holds. At its full radius, thick hair would be held at arm's length. */
static void squeeze_held_joints(const bound_chain *chain, chain_point *points)
{
    const bool is_turned = chain->settings->reversed && chain->settings->model == MODEL_POSE;
    for (const bound_pin *pin = chain->pins; pin < chain->pins + chain->pin_count; pin++) {
        if (pin->bone != FLN_NONE && pin->number != FLN_NONE) {
            const pin_settings *settings = &chain->settings->pins.items[pin->number];
            const float kept = 1 - keyed_number(settings, &settings->weight, chain->time);
            const uint32_t turned = 2 * chain->first_point + chain->point_count - 1 - pin->point;
            chain_point *joint = &points[is_turned ? turned : pin->point];
            joint->radius *= kept;
            if (joint->parent != FLN_NONE) {
                points[joint->parent].tail_radius *= kept;
            }
        }
    }
}

void chain_size_points(const fln_rig *rig, const bound_chain *chain, chain_point *points)
{
    curved radius = chain->settings->radius;
    radius.value = isnan(radius.value) ? 0.01F * rig->size : radius.value;
    for (uint32_t i = 0; i < chain->point_count; i++) {
        chain_point *point = &points[chain->first_point + i];
        point->radius = curved_at(&radius, point->rate);
        point->tail_radius = point->radius;
        if (point->is_tip) {
            place_tip(rig, chain, point);
        }
    }
    if (chain->settings->model == MODEL_VRM) {
        choose_tails(rig, chain, points);
    }
    if (chain->pin_count > 0) {
        squeeze_held_joints(chain, points);
    }
}
