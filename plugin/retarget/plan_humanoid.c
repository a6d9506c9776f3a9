/* Pairs the parts of two humanoids, allowing for rest pose, facing and leg length. */
#include "retarget/plan.h"

#include <math.h>

static void plan_travel(retarget_plan *plan, stance *source, stance *target)
{
    versor from_source;
    glm_quat_conjugate(source->world_axes, from_source);
    quat_multiply(target->world_axes, from_source, plan->facing);
    plan->scale = source->leg_length > 0 ? target->leg_length / source->leg_length : 1;
    if (source->neutral && target->neutral && !source->stood_up) {
        quat_rotate(plan->facing, source->pivot, plan->shift);
        glm_vec3_scale(plan->shift, -plan->scale, plan->shift);
        glm_vec3_add(plan->shift, target->pivot, plan->shift);
    }
    const float lift = target->ankle_level - plan->scale * source->ankle_level;
    glm_vec3_muladds(target->up, lift - stance_level(target, plan->shift), plan->shift);
}

/* One part in both rigs. */
typedef struct part_pair {
    int32_t source;
    int32_t target;
} part_pair;

static const part_pair no_pair = {FLN_NONE, FLN_NONE};

static bool is_whole(part_pair pair)
{
    return pair.source != FLN_NONE && pair.target != FLN_NONE;
}

/* Pairs one part, starting from the alignment `start` and then pointing it at `aim` as the source
 * does. Returns the bone that carries what comes next. */
static int32_t pair_part(retarget_plan *plan, part_pair part, part_pair aim, int32_t carrier,
                         versor start)
{
    if (!is_whole(part) || plan->bones[part.target].turns || plan->bones[part.target].is_given) {
        return carrier;
    }
    bone_plan *follower = &plan->bones[part.target];
    follower->source = part.source;
    follower->turns = true;
    glm_vec4_copy(start, follower->alignment);
    if (carrier != FLN_NONE && !survey_in_branch(plan->target, carrier, part.target)) {
        follower->place = PLACE_CARRIED;
        follower->carrier = carrier;
    }
    if (is_whole(aim)) {
        vec3 wanted;
        vec3 resting;
        versor swing;
        glm_vec3_sub(plan->source->bones[aim.source].position,
                     plan->source->bones[part.source].position, wanted);
        glm_vec3_sub(plan->target->bones[aim.target].position,
                     plan->target->bones[part.target].position, resting);
        quat_rotate(start, resting, resting);
        quat_between(resting, wanted, swing);
        quat_multiply(swing, start, follower->alignment);
    }
    return part.target;
}

static int32_t top_of_trunk(const humanoid *parts, trunk_part highest)
{
    int part = (int)highest;
    while (part > TRUNK_HIPS && parts->trunk[part] == FLN_NONE) {
        part--;
    }
    return parts->trunk[part];
}

/* Spines curve differently in each rig, so rest pose maps to rest pose with no alignment. The top
 * of the trunk follows the source's top, however many bones each has. Returns that bone. */
static int32_t pair_trunk(retarget_plan *plan, const stance *source, const stance *target,
                          versor body)
{
    const int32_t hips = target->parts->trunk[TRUNK_HIPS];
    const int32_t top = top_of_trunk(target->parts, TRUNK_UPPER_CHEST);
    int32_t carrier =
        pair_part(plan, (part_pair){humanoid_pelvis(source->survey, source->parts), hips}, no_pair,
                  FLN_NONE, body);
    plan->bones[hips].place = PLACE_AS_HIPS;
    for (trunk_part part = TRUNK_SPINE; part < TRUNK_PART_COUNT; part++) {
        part_pair pair = {source->parts->trunk[part], target->parts->trunk[part]};
        if (part <= TRUNK_UPPER_CHEST) {
            pair.source =
                top_of_trunk(source->parts, pair.target == top ? TRUNK_UPPER_CHEST : part);
        }
        carrier = pair_part(plan, pair, no_pair, carrier, body);
    }
    return top;
}

static part_pair limb_pair(const stance *source, const stance *target, int side, int part)
{
    return (part_pair){source->parts->limbs[side][part], target->parts->limbs[side][part]};
}

/* Pairs `count` parts in a row, each pointing at the next. Returns the last that both have. */
static int32_t pair_run(retarget_plan *plan, const stance *source, const stance *target, int side,
                        int first, int count, int32_t carrier)
{
    for (int part = first; part < first + count; part++) {
        const bool aims = part + 1 < first + count || part == LIMB_LOWER_LEG;
        carrier = pair_part(plan, limb_pair(source, target, side, part),
                            aims ? limb_pair(source, target, side, part + 1) : no_pair, carrier,
                            plan->bones[carrier].alignment);
    }
    return carrier;
}

static void pair_side(retarget_plan *plan, const stance *source, const stance *target, int side,
                      int32_t chest, versor body)
{
    int32_t carrier =
        pair_run(plan, source, target, side, LIMB_UPPER_LEG, 2, target->parts->trunk[TRUNK_HIPS]);
    /* Standing feet are flat on the floor, however the legs are spread. In a rest pose that is a
     * frame of some clip they are not, and are aimed like any limb. */
    if (source->neutral && target->neutral) {
        for (int part = LIMB_FOOT; part <= LIMB_TOES; part++) {
            carrier =
                pair_part(plan, limb_pair(source, target, side, part), no_pair, carrier, body);
        }
    } else {
        pair_run(plan, source, target, side, LIMB_FOOT, 2, carrier);
    }
    carrier = pair_run(plan, source, target, side, LIMB_SHOULDER, 1, chest);
    const int32_t hand = pair_run(plan, source, target, side, LIMB_UPPER_ARM, 3, carrier);
    for (int finger = 0; finger < FINGER_COUNT; finger++) {
        pair_run(plan, source, target, side, LIMB_FINGERS + finger * FINGER_JOINTS, FINGER_JOINTS,
                 hand);
    }
}

/* The pelvis may be turned off the floor with the trunk, but the legs keep their directions. */
static void group_parts(retarget_plan *plan, const humanoid *parts)
{
    for (int part = 0; part < TRUNK_PART_COUNT; part++) {
        if (parts->trunk[part] != FLN_NONE) {
            plan->bones[parts->trunk[part]].group = GROUP_TRUNK;
        }
    }
    for (int side = 0; side < SIDE_COUNT; side++) {
        if (parts->limbs[side][LIMB_SHOULDER] != FLN_NONE) {
            plan->bones[parts->limbs[side][LIMB_SHOULDER]].group = GROUP_TRUNK;
        }
    }
    for (int limb = 0; limb < LIMB_COUNT; limb++) {
        plan->bones[limb_joints(parts, limb)[0]].group = limb_group(limb);
        plan->bones[limb_joints(parts, limb)[1]].group = limb_group(limb) + 1;
    }
}

/* A tail or an eye is no part of a humanoid, so it keeps the partner that its name gave it, and is
 * aligned as the part that carries it. */
static void pair_other_bones(retarget_plan *plan)
{
    const fln_rig *rig = plan->target->rig;
    for (int32_t bone = 0; bone < (int32_t)rig->bone_count; bone++) {
        bone_plan *follower = &plan->bones[bone];
        const int32_t parent = rig->parents[bone];
        if (follower->turns || parent == FLN_NONE) {
            continue;
        }
        follower->group = plan->bones[parent].group;
        glm_vec4_copy(plan->bones[parent].alignment, follower->alignment);
        const int32_t partner = follower->namesake;
        const bool on_body =
            survey_in_branch(plan->target, plan->target_map->parts.trunk[TRUNK_HIPS], parent) &&
            !(plan->target->bones[bone].words & (WORD(IK) | WORD(POLE)));
        const bool is_wanted = partner != FLN_NONE && on_body &&
                               plan->source->bones[partner].animated &&
                               !plan->target->bones[bone].is_driven &&
                               limb_of(plan->source, &plan->source_map->parts, partner) ==
                                   limb_of(plan->target, &plan->target_map->parts, bone);
        if (partner == FLN_NONE || !(is_wanted || follower->is_given)) {
            continue;
        }
        follower->source = partner;
        follower->turns = true;
        if (!plan->carries_parts[bone] && translation_varies(plan, partner)) {
            follower->place = PLACE_FROM_REST;
        }
    }
}

void retarget_plan_humanoid(retarget_plan *plan)
{
    stance *source = &plan->source_stance;
    stance *target = &plan->target_stance;
    plan_travel(plan, source, target);
    versor body;
    glm_quat_conjugate(target->body, body);
    quat_multiply(source->body, body, body);
    for (uint32_t bone = 0; bone < plan->target->rig->bone_count; bone++) {
        glm_vec4_copy(body, plan->bones[bone].alignment);
    }
    const int32_t chest = pair_trunk(plan, source, target, body);
    for (int side = 0; side < SIDE_COUNT; side++) {
        pair_side(plan, source, target, side, chest, body);
    }
    group_parts(plan, target->parts);
    pair_other_bones(plan);
}
