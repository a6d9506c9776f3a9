/* Plans for the bones that a DCC moves with constraints, which files do not hold: second copies of
 * the skeleton, IK targets and twist bones. */
#include "retarget/plan.h"

/* Of the character's size. */
#define ON_JOINT 0.02F
#define MOVED_JOINT 1e-4F

static bool is_planned(const bone_plan *follower)
{
    return follower->source != FLN_NONE || follower->follows || follower->twist.share != 0;
}

static bool is_free(const retarget_plan *plan, int32_t bone)
{
    return !is_planned(&plan->bones[bone]) && !plan->bones[bone].is_given &&
           !plan->target->bones[bone].is_driven;
}

static void follow(retarget_plan *plan, int32_t bone, int32_t carrier)
{
    bone_plan *follower = &plan->bones[bone];
    follower->follows = true;
    follower->place = PLACE_CARRIED;
    follower->carrier = carrier;
}

/* Whether a bone is in a hierarchy of its own, beside the body's. */
static bool is_beside_body(const retarget_plan *plan, int32_t bone)
{
    return !plan->carries_parts[bone] &&
           !survey_in_branch(plan->target, plan->target_map->parts.trunk[TRUNK_HIPS], bone);
}

/* Whether `bone` is a second copy of `part`. Beside the body, it may be named after its garment, as
 * "Hips_Dress" is. */
static bool doubles(const retarget_plan *plan, int32_t bone, int32_t part)
{
    const rig_survey *target = plan->target;
    const bool is_beside = is_beside_body(plan, bone);
    const word_set telling =
        BODY_WORDS | SIDE_WORDS | WORD_RANGE(TWIST, POLE) | (is_beside ? 0 : SWING_WORDS);
    const word_set words = target->bones[bone].words & telling;
    const float reach = (is_beside ? OUTFIT_JOINT_DISTANCE : SAME_PLACE) * target->size;
    return (words & BODY_WORDS) && words == (target->bones[part].words & telling) &&
           survey_distance(target, bone, part) < reach && !survey_in_branch(target, part, bone) &&
           !survey_in_branch(target, bone, part);
}

/* A joint's helper, such as a kneecap, lies in the part's place too, but hangs on the limb. */
static bool hangs_on_limb(const retarget_plan *plan, int32_t bone)
{
    return limb_of(plan->target, &plan->target_map->parts, bone) != FLN_NONE;
}

/* The nearest of the moving parts that `bone` is a copy of, or FLN_NONE. */
static int32_t find_doubled_part(const retarget_plan *plan, int32_t bone)
{
    humanoid parts = plan->target_map->parts;
    int32_t nearest = FLN_NONE;
    for (int index = 0; index < HUMANOID_PART_COUNT; index++) {
        const int32_t part = *humanoid_part(&parts, index);
        if (part != FLN_NONE && plan->bones[part].source != FLN_NONE && doubles(plan, bone, part) &&
            (nearest == FLN_NONE || survey_distance(plan->target, bone, part) <
                                        survey_distance(plan->target, bone, nearest))) {
            nearest = part;
        }
    }
    return nearest;
}

/* An outfit brings its own skeleton, Rigify hangs the face and hair on `ORG-` copies of the trunk,
 * and MMD's skinned legs inherit from another pair. */
static void plan_doubles(retarget_plan *plan)
{
    const rig_survey *target = plan->target;
    for (int32_t bone = 0; bone < (int32_t)target->rig->bone_count; bone++) {
        const bool matters = survey_moves_skin(target, bone) || target->bones[bone].drives;
        if (!matters || !is_free(plan, bone) || hangs_on_limb(plan, bone)) {
            continue;
        }
        const int32_t part = find_doubled_part(plan, bone);
        if (part != FLN_NONE) {
            follow(plan, bone, part);
        }
    }
}

static bool has_fitted_outfit(const retarget_plan *plan)
{
    for (int32_t bone = 0; bone < (int32_t)plan->target->rig->bone_count; bone++) {
        const int32_t twin = plan->bones[bone].twin;
        if (twin != FLN_NONE &&
            survey_distance(plan->target, bone, twin) > MOVED_JOINT * plan->target->size) {
            return true;
        }
    }
    return false;
}

/* The clip's keys would pull an outfit's moved joints onto the body's, so it is left to follow. */
static void unpair_outfit(retarget_plan *plan)
{
    for (int32_t bone = 0; bone < (int32_t)plan->target->rig->bone_count; bone++) {
        const int32_t twin = plan->bones[bone].twin;
        if (twin == FLN_NONE || plan->bones[bone].source != plan->bones[twin].source) {
            continue;
        }
        const int32_t copy = is_beside_body(plan, bone) ? bone : twin;
        bone_plan *outfit = &plan->bones[copy];
        if (is_beside_body(plan, copy) && outfit->source != FLN_NONE && !outfit->is_given) {
            outfit->source = FLN_NONE;
            outfit->copies = false;
            outfit->turns = false;
            outfit->place = PLACE_AT_REST;
        }
    }
}

/* Of the bones of one name and place, the others follow the one that has a plan. */
static void plan_twins(retarget_plan *plan)
{
    const int32_t count = (int32_t)plan->target->rig->bone_count;
    if (has_fitted_outfit(plan)) {
        unpair_outfit(plan);
    }
    for (int32_t bone = 0; bone < count; bone++) {
        const int32_t twin = plan->bones[bone].twin;
        if (twin != FLN_NONE && is_planned(&plan->bones[bone]) && is_free(plan, twin)) {
            follow(plan, twin, bone);
        }
    }
    for (int32_t bone = 0; bone < count; bone++) {
        const int32_t twin = plan->bones[bone].twin;
        if (twin != FLN_NONE && is_planned(&plan->bones[twin]) && is_free(plan, bone)) {
            follow(plan, bone, twin);
        }
    }
}

/* The bone of this limb that an IK target or a pole belongs to, by its name or else its place. */
static int32_t find_ik_carrier(const retarget_plan *plan, int32_t bone, int limb)
{
    const rig_survey *target = plan->target;
    const word_set words = target->bones[bone].words;
    const int32_t *joints = limb_joints(&plan->target_map->parts, limb);
    const bool is_leg = limb < LEG_COUNT;
    if (joints[2] == FLN_NONE) {
        return FLN_NONE;
    }
    if (survey_distance(target, bone, joints[2]) < ON_JOINT * target->size) {
        return joints[2];
    }
    if (!(words & target->bones[joints[1]].words & SIDE_WORDS)) {
        return FLN_NONE;
    }
    const word_set leg_words = WORD_RANGE(LEG, TOE);
    const word_set arm_words = WORD_RANGE(ARM, HAND);
    const float *place = target->bones[bone].position;
    const bool is_low = stance_level(&plan->target_stance, place) <
                        stance_level(&plan->target_stance, plan->target_stance.pivot);
    const bool is_of_limb = words & (leg_words | arm_words)
                                ? (words & (is_leg ? leg_words : arm_words)) != 0
                                : (words & WORD(POLE)) && is_low == is_leg;
    if (!is_of_limb || !(words & (WORD(IK) | WORD(POLE) | WORD(KNEE) | WORD(ELBOW)))) {
        return FLN_NONE;
    }
    return words & (WORD(POLE) | WORD(KNEE) | WORD(ELBOW)) ? joints[1] : joints[2];
}

static void plan_ik_targets(retarget_plan *plan)
{
    const rig_survey *target = plan->target;
    for (int32_t bone = 0; bone < (int32_t)target->rig->bone_count; bone++) {
        const word_set words = target->bones[bone].words;
        if (!(words & WORD(HELPER)) || (words & SWING_WORDS) || plan->carries_parts[bone] ||
            !is_free(plan, bone) || hangs_on_limb(plan, bone)) {
            continue;
        }
        for (int limb = 0; limb < LIMB_COUNT && !plan->bones[bone].follows; limb++) {
            const int32_t carrier = find_ik_carrier(plan, bone, limb);
            if (carrier != FLN_NONE) {
                follow(plan, bone, carrier);
            }
        }
    }
}

/* A thigh, a shin, an upper arm or a forearm. */
typedef struct limb_segment {
    int32_t start;
    int32_t end;
    bool is_upper;
    twist_plan twist; /* with no share */
} limb_segment;

/* How far along the segment a twist bone lies, from 0 to 1; or NAN for any other bone. */
static float place_along(const retarget_plan *plan, const limb_segment *segment, int32_t bone)
{
    const rig_survey *target = plan->target;
    const surveyed_bone *facts = &target->bones[bone];
    vec3 axis = {segment->twist.limb_axis[0], segment->twist.limb_axis[1],
                 segment->twist.limb_axis[2]};
    vec3 offset;
    glm_vec3_sub(target->bones[bone].position, target->bones[segment->start].position, offset);
    const float length = survey_distance(target, segment->start, segment->end);
    const float along = glm_vec3_dot(offset, axis);
    glm_vec3_muladds(axis, -along, offset);
    const bool in_line = survey_in_branch(target, bone, segment->end);
    const bool is_twist =
        in_line ? (facts->words & WORD(TWIST)) ||
                      (facts->words == target->bones[segment->start].words && along > 0.2F * length)
                : (facts->words & WORD(TWIST)) && !(facts->words & WORD(END));
    const bool on_segment = glm_vec3_norm(offset) < 0.15F * length && along > -0.1F * length &&
                            along < (in_line ? 0.95F : 1.1F) * length;
    return is_twist && on_segment ? glm_clamp(along / length, 0, 1) : NAN;
}

/* A bone's roll adds to those of the bones that it hangs on. */
static float share_above(const retarget_plan *plan, const limb_segment *segment, int32_t bone)
{
    float share = 0;
    for (int depth = 0; bone != segment->start && depth < 8; depth++) {
        bone = plan->target->rig->parents[bone];
        share += plan->bones[bone].twist.share;
    }
    return share;
}

static void roll(retarget_plan *plan, const limb_segment *segment, int32_t bone, float share)
{
    twist_plan *twist = &plan->bones[bone].twist;
    *twist = segment->twist;
    twist->share = fabsf(share) > 0.01F ? share : 0;
    /* A bone in the limb's line must leave the next joint where it is. */
    if (survey_in_branch(plan->target, bone, segment->end)) {
        glm_vec3_sub(plan->target->bones[segment->end].position, plan->target->bones[bone].position,
                     twist->own_axis);
        glm_vec3_normalize(twist->own_axis);
    }
}

/* Skin at the start of a segment should not twist, and skin at its end should in full. An upper
 * part already has all of its twist, so there the shares are taken away. */
static void plan_segment_twists(retarget_plan *plan, const limb_segment *segment)
{
    const rig_survey *target = plan->target;
    const surveyed_bone *start = &target->bones[segment->start];
    const float own_share = segment->is_upper ? 1 : 0;
    for (uint32_t order = start->order + 1; order < start->order + start->branch_size; order++) {
        const int32_t bone = target->depth_first[order];
        if (bone == segment->end) {
            order += target->bones[bone].branch_size - 1;
            continue;
        }
        float along = is_free(plan, bone) ? place_along(plan, segment, bone) : NAN;
        const bool in_line = survey_in_branch(target, bone, segment->end);
        if (isnan(along) || (in_line && plan->by_name)) {
            continue;
        }
        if (in_line && segment->is_upper) {
            roll(plan, segment, segment->start, -1);
        }
        /* The rig's own logic shares out the roll of a bone that others inherit from. */
        along = in_line && target->bones[bone].drives ? 1 : along;
        roll(plan, segment, bone, along - own_share - share_above(plan, segment, bone));
    }
}

static void plan_twists(retarget_plan *plan, int limb)
{
    const rig_survey *target = plan->target;
    const humanoid *parts = &plan->target_map->parts;
    const int32_t *joints = limb_joints(parts, limb);
    const int32_t above = target->rig->parents[joints[0]];
    const int32_t hips = parts->trunk[TRUNK_HIPS];
    const int32_t base = plan->bones[joints[0]].place == PLACE_CARRIED
                             ? plan->bones[joints[0]].carrier
                             : (limb < LEG_COUNT || above == FLN_NONE ? hips : above);
    for (int joint = 0; joint < 2 && joints[joint + 1] != FLN_NONE; joint++) {
        limb_segment segment = {
            .start = joints[joint],
            .end = joints[joint + 1],
            .is_upper = joint == 0,
            .twist = {.measured = joints[2 * joint], .against = joint == 0 ? base : joints[1]}};
        glm_vec3_sub(target->bones[segment.end].position, target->bones[segment.start].position,
                     segment.twist.limb_axis);
        glm_vec3_normalize(segment.twist.limb_axis);
        glm_vec3_copy(segment.twist.limb_axis, segment.twist.own_axis);
        plan_segment_twists(plan, &segment);
    }
}

/* A follower whose parent follows the same carrier needs no keys. */
static void drop_needless_followers(retarget_plan *plan)
{
    const fln_rig *rig = plan->target->rig;
    for (int32_t bone = (int32_t)rig->bone_count; bone-- > 0;) {
        bone_plan *follower = &plan->bones[bone];
        const int32_t parent = rig->parents[bone];
        if (follower->follows && parent != FLN_NONE && plan->bones[parent].follows &&
            plan->bones[parent].carrier == follower->carrier) {
            follower->follows = false;
            follower->place = PLACE_AT_REST;
        }
    }
}

static bool changes_scale(const retarget_plan *plan, int32_t source)
{
    const fln_track *track = plan->tracks[track_slot(source, FLN_CHANNEL_SCALE)];
    vec3 first;
    if (!track) {
        return false;
    }
    track_sample(track, 0, first);
    float *resting = plan->source->rig->rest[source].scale;
    return track_varies(track) ||
           glm_vec3_distance(first, resting) > 1e-3F * glm_vec3_norm(resting);
}

static void plan_stretches(retarget_plan *plan)
{
    for (int32_t bone = 0; bone < (int32_t)plan->target->rig->bone_count; bone++) {
        bone_plan *follower = &plan->bones[bone];
        const bool follows_twin =
            follower->follows &&
            (follower->twin == follower->carrier || plan->bones[follower->carrier].twin == bone);
        const bone_plan *leader = follows_twin ? &plan->bones[follower->carrier] : follower;
        follower->stretches = leader->turns && changes_scale(plan, leader->source);
    }
}

void retarget_plan_helpers(retarget_plan *plan)
{
    if (plan->target_map->evidence) {
        for (int limb = 0; limb < LIMB_COUNT; limb++) {
            plan_twists(plan, limb);
        }
        plan_twins(plan);
        plan_doubles(plan);
        plan_ik_targets(plan);
    } else {
        plan_twins(plan);
    }
    drop_needless_followers(plan);
    plan_stretches(plan);
}
