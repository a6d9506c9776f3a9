/* Equal names do not mean equal skeletons. Names give a humanoid the source's pose only if they
 * pair the same parts and sides, each part hangs on the same bones, every bone from the hips to a
 * part has the source's length and direction once aligned, and both rigs have the same floor. */
#include "retarget/plan.h"

/* Shares of a bone's length. A finger's length moves nothing else. */
#define BONE_TOLERANCE 0.005F
#define FINGER_TOLERANCE 0.09F

static bool names_pair_parts(const retarget_plan *plan)
{
    for (int limb = 0; limb < LIMB_COUNT; limb++) {
        const int32_t *ours = limb_joints(&plan->target_map->parts, limb);
        const int32_t *theirs = limb_joints(&plan->source_map->parts, limb);
        for (int joint = 0; joint < 3 && ours[joint] != FLN_NONE && theirs[joint] != FLN_NONE;
             joint++) {
            /* A rig may hold a part twice, and a clip's file has no skin to choose by. */
            const int32_t named = plan->bones[ours[joint]].source;
            if (named == FLN_NONE || survey_distance(plan->source, named, theirs[joint]) >
                                         SAME_PLACE * plan->source->size) {
                return false;
            }
        }
    }
    return true;
}

/* Whether an animated bone carries the same parts of the body in both rigs. */
static bool carries_alike(const retarget_plan *plan, int32_t bone)
{
    humanoid parts = plan->target_map->parts;
    for (int index = 0; index < HUMANOID_PART_COUNT; index++) {
        const int32_t part = *humanoid_part(&parts, index);
        if (part != FLN_NONE && plan->bones[part].source != FLN_NONE &&
            survey_in_branch(plan->target, bone, part) !=
                survey_in_branch(plan->source, plan->bones[bone].source,
                                 plan->bones[part].source)) {
            return false;
        }
    }
    return true;
}

static bool hierarchies_agree(const retarget_plan *plan)
{
    for (int32_t bone = 0; bone < (int32_t)plan->target->rig->bone_count; bone++) {
        const int32_t source = plan->bones[bone].source;
        if (plan->carries_parts[bone] && source != FLN_NONE &&
            plan->source->bones[source].animated && !carries_alike(plan, bone)) {
            return false;
        }
    }
    return true;
}

static int32_t paired_ancestor(const retarget_plan *plan, int32_t bone)
{
    do {
        bone = plan->target->rig->parents[bone];
    } while (bone != FLN_NONE && plan->bones[bone].source == FLN_NONE);
    return bone;
}

static bool is_finger(const retarget_plan *plan, int32_t above)
{
    const humanoid *parts = &plan->target_map->parts;
    return survey_in_branch(plan->target, parts->limbs[SIDE_LEFT][LIMB_HAND], above) ||
           survey_in_branch(plan->target, parts->limbs[SIDE_RIGHT][LIMB_HAND], above);
}

static bool offset_agrees(const retarget_plan *plan, int32_t above, int32_t bone)
{
    surveyed_bone *sources = plan->source->bones;
    vec3 ours;
    vec3 theirs;
    glm_vec3_sub(plan->target->bones[bone].position, plan->target->bones[above].position, ours);
    quat_rotate(plan->bones[above].alignment, ours, ours);
    glm_vec3_sub(sources[plan->bones[bone].source].position,
                 sources[plan->bones[above].source].position, theirs);
    const float length = glm_vec3_norm(ours);
    if (is_finger(plan, above)) {
        glm_vec3_scale_as(theirs, length, theirs);
        return glm_vec3_distance(ours, theirs) <= FINGER_TOLERANCE * length;
    }
    glm_vec3_scale(theirs, plan->scale, theirs);
    return glm_vec3_distance(ours, theirs) <=
           BONE_TOLERANCE * length + 1e-3F * plan->target_stance.leg_length;
}

static bool bones_agree(const retarget_plan *plan)
{
    const int32_t hips = plan->target_map->parts.trunk[TRUNK_HIPS];
    for (int32_t bone = 0; bone < (int32_t)plan->target->rig->bone_count; bone++) {
        if (!plan->carries_parts[bone] || plan->bones[bone].source == FLN_NONE) {
            continue;
        }
        const int32_t above = paired_ancestor(plan, bone);
        if (survey_in_branch(plan->target, hips, above) && !offset_agrees(plan, above, bone)) {
            return false;
        }
    }
    /* A foot under an IK root is no child of its shin. */
    const float tolerance = 2 * BONE_TOLERANCE * plan->target_stance.leg_length;
    return plan->bones[hips].source != FLN_NONE &&
           fabsf(plan->scale * plan->source_stance.leg_length - plan->target_stance.leg_length) <=
               tolerance;
}

/* Whether the source rests in the target's pose, and not in a frame of its clip. */
static bool rests_alike(const retarget_plan *plan)
{
    versor back = {-plan->facing[0], -plan->facing[1], -plan->facing[2], plan->facing[3]};
    for (int limb = 0; limb < LEG_COUNT; limb++) {
        for (int joint = 0; joint < 2; joint++) {
            const int32_t bone = limb_joints(&plan->target_map->parts, limb)[joint];
            if (quat_angle(plan->bones[bone].alignment, back) > 0.02) {
                return false;
            }
        }
    }
    return true;
}

static bool floors_agree(const retarget_plan *plan)
{
    const stance *source = &plan->source_stance;
    const stance *target = &plan->target_stance;
    vec3 up;
    quat_rotate(plan->facing, GLM_YUP, up);
    if (source->stood_up) {
        return up[1] > 0.9F;
    }
    if (!source->neutral || !target->neutral) {
        return true;
    }
    quat_rotate(plan->facing, source->up, up);
    const bool is_known = source->rests_on_floor && target->rests_on_floor && rests_alike(plan);
    const float apart = fabsf(plan->scale * source->ankle_level - target->ankle_level);
    return stance_level(target, up) > 0.9F &&
           (apart <= (is_known ? 0.01F : 0.7F) * target->leg_length ||
            (!source->rests_on_floor && !target->rests_on_floor));
}

bool retarget_is_same_body(const retarget_plan *plan)
{
    return names_pair_parts(plan) && hierarchies_agree(plan) && bones_agree(plan) &&
           floors_agree(plan);
}
