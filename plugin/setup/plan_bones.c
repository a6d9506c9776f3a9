/* Tells the body from what hangs on it. */
#include "setup/plan.h"

#include <math.h>

#define NO_LENGTH 1e-4F
#define SHORTEST_LOOSE 0.04F

#define NAMED_SWING_WORDS (SWING_WORDS & ~WORD(PHYSICS))
#define TRUNK_WORDS (WORD(HIPS) | WORD(SPINE) | WORD(NECK) | WORD(HEAD))
#define LEG_WORDS (WORD(LEG) | WORD(THIGH) | WORD(KNEE) | WORD(FOOT))
#define ARM_WORDS (WORD(SHOULDER) | WORD(ARM) | WORD(ELBOW) | WORD(HAND) | WORD(WING))
#define MAIN_BODY_WORDS (TRUNK_WORDS | LEG_WORDS | ARM_WORDS)

/* Cameras and IK targets would spoil the rig's own size. */
static void measure_character(setup_plan *plan)
{
    const bool by_skin = plan->skin.count > 0;
    const uint32_t count = by_skin ? plan->skin.count : plan->rig->bone_count;
    vec3 low = {INFINITY, INFINITY, INFINITY};
    vec3 high = {-INFINITY, -INFINITY, -INFINITY};
    for (uint32_t index = 0; index < count; index++) {
        if (by_skin || !(plan->survey.bones[index].words & WORD(HELPER))) {
            float *point = by_skin ? plan->skin.points[index] : rest_position(plan, (int32_t)index);
            glm_vec3_minv(low, point, low);
            glm_vec3_maxv(high, point, high);
        }
    }
    plan->lowest = low[1];
    glm_vec3_sub(high, low, high);
    plan->size = glm_vec3_max(high) > 0 ? glm_vec3_max(high) : plan->rig->size;
}

static void mark_part(setup_plan *plan, int32_t bone, region where)
{
    if (bone != FLN_NONE) {
        plan->bones[bone].is_body = true;
        plan->bones[bone].part = bone;
        plan->bones[bone].region = where;
    }
}

/* Animals' front legs are often named as arms. */
static bool walks_on_all_fours(const setup_plan *plan)
{
    const int32_t *limbs = plan->human.parts.limbs[SIDE_LEFT];
    vec3 trunk;
    glm_vec3_sub(rest_position(plan, limbs[LIMB_UPPER_ARM]),
                 rest_position(plan, limbs[LIMB_UPPER_LEG]), trunk);
    return trunk[1] < 0.5F * glm_vec3_norm(trunk);
}

static void mark_humanoid(setup_plan *plan)
{
    if (plan->human.evidence && walks_on_all_fours(plan)) {
        plan->human.evidence = NULL;
        humanoid_clear(&plan->human.parts);
    }
    humanoid *parts = &plan->human.parts;
    if (plan->human.evidence) {
        parts->trunk[TRUNK_HIPS] = humanoid_pelvis(&plan->survey, parts);
    }
    for (int part = 0; part < TRUNK_PART_COUNT; part++) {
        const region upper = part == TRUNK_HEAD ? REGION_HEAD : REGION_TRUNK;
        mark_part(plan, parts->trunk[part], part == TRUNK_HIPS ? REGION_HIPS : upper);
    }
    for (int side = 0; side < SIDE_COUNT; side++) {
        for (int part = 0; part < LIMB_PART_COUNT; part++) {
            mark_part(plan, parts->limbs[side][part], part <= LIMB_TOES ? REGION_LEG : REGION_ARM);
        }
    }
}

/* The humanoid's part that lies where this bone does. MMD's deforming legs and the bones of a
 * separate outfit are such doubles. */
static int32_t part_doubled_by(const setup_plan *plan, int32_t bone)
{
    const humanoid *parts = &plan->human.parts;
    const int32_t *lists[] = {parts->limbs[SIDE_LEFT], parts->limbs[SIDE_RIGHT], parts->trunk};
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        const int count = lists[list] == parts->trunk ? TRUNK_PART_COUNT : LIMB_FINGERS;
        for (int index = 0; index < count; index++) {
            const int32_t part = lists[list][index];
            if (part != FLN_NONE &&
                survey_distance(&plan->survey, part, bone) < SAME_PLACE * plan->size) {
                return part;
            }
        }
    }
    return FLN_NONE;
}

static region region_of_words(word_set words)
{
    if (words & (LEG_WORDS | ARM_WORDS)) {
        return words & LEG_WORDS ? REGION_LEG : REGION_ARM;
    }
    return words & WORD(HEAD) ? REGION_HEAD : REGION_TRUNK;
}

/* In an outfit's own skeleton, "Head_Dress" on "Neck_Dress" is a head and no dress. */
static bool is_named_after_outfit(const setup_plan *plan, int32_t bone)
{
    const int32_t hips = plan->human.parts.trunk[TRUNK_HIPS];
    const int32_t parent = plan->rig->parents[bone];
    if (hips == FLN_NONE || parent == FLN_NONE || survey_in_branch(&plan->survey, hips, bone)) {
        return false;
    }
    const word_set above = plan->survey.bones[parent].words;
    return (above & MAIN_BODY_WORDS) &&
           (above & plan->survey.bones[bone].words & NAMED_SWING_WORDS);
}

/* A loose sleeve may start at the elbow too, but it has no joint where the arm has its next. */
static bool leaves_the_body(const setup_plan *plan, int32_t bone)
{
    const int32_t main_child = plan->bones[bone].main_child;
    return (plan->survey.bones[bone].words & NAMED_SWING_WORDS) &&
           plan->bones[bone].reach > SHORTEST_LOOSE * plan->size &&
           !plan->bones[main_child].is_body && part_doubled_by(plan, main_child) == FLN_NONE;
}

static void mark_named_body(setup_plan *plan, int32_t bone)
{
    const word_set words = plan->survey.bones[bone].words;
    planned_bone *facts = &plan->bones[bone];
    if (facts->part != FLN_NONE || !(words & MAIN_BODY_WORDS)) {
        return;
    }
    const bool is_outfit = is_named_after_outfit(plan, bone);
    if (!is_outfit && leaves_the_body(plan, bone)) {
        return;
    }
    const int32_t doubled = part_doubled_by(plan, bone);
    if (doubled != FLN_NONE && plan->bones[doubled].region == region_of_words(words)) {
        mark_part(plan, bone, plan->bones[doubled].region);
        facts->part = doubled;
    } else if (is_outfit || !(words & (NAMED_SWING_WORDS | WORD(ORNAMENT)))) {
        facts->is_body = true;
        if (!plan->human.evidence) {
            mark_part(plan, bone, region_of_words(words));
        }
    }
}

/* A last bone that stands on its parent. */
static bool is_stub(const setup_plan *plan, int32_t bone)
{
    const int32_t parent = plan->rig->parents[bone];
    return plan->survey.bones[bone].branch_size == 1 && parent != FLN_NONE &&
           !(plan->survey.bones[parent].words & WORD(HELPER)) &&
           survey_distance(&plan->survey, parent, bone) < NO_LENGTH * plan->size;
}

static bool is_extra(const setup_plan *plan, int32_t bone, bool only_marked_bones_deform)
{
    const surveyed_bone *facts = &plan->survey.bones[bone];
    if (is_stub(plan, bone)) {
        return true;
    }
    if (facts->skin > 0) {
        return (facts->words & WORD(HELPER)) && !(facts->words & SWING_WORDS);
    }
    return (facts->words & WORD(HELPER)) ||
           (only_marked_bones_deform && !(facts->words & WORD(DEFORM)));
}

/* Rigify keeps three or four bones for each that deforms, and marks that one. */
static bool marks_deforming_bones(const setup_plan *plan)
{
    for (uint32_t bone = 0; bone < plan->rig->bone_count; bone++) {
        const word_set words = plan->survey.bones[bone].words;
        if ((words & WORD(DEFORM)) && (words & TRUNK_WORDS)) {
            return true;
        }
    }
    return false;
}

/* Rigify's wolf calls its tail and its head "spine" too. In such a creature, which faces +Z, what
 * lies behind the hind legs is left to be judged by its shape. */
static void unname_spine_behind_legs(setup_plan *plan)
{
    surveyed_bone *bones = plan->survey.bones;
    float rear = INFINITY;
    for (uint32_t bone = 0; bone < plan->rig->bone_count; bone++) {
        if (plan->bones[bone].is_extra) {
            continue;
        }
        if (bones[bone].words & (WORD(HEAD) | WORD(NECK))) {
            return;
        }
        rear = bones[bone].words & WORD(THIGH) ? fminf(rear, bones[bone].position[2]) : rear;
    }
    for (uint32_t bone = 0; rear < INFINITY && bone < plan->rig->bone_count; bone++) {
        if (bones[bone].position[2] < rear) {
            bones[bone].words &= ~WORD(SPINE);
        }
    }
}

/* A requested branch swings whatever its bones are called. */
static void mark_requests(setup_plan *plan)
{
    bool *has_helper_root = ARENA_NEW(plan->memory, bool, plan->rig->bone_count);
    for (uint32_t index = plan->root_count; index-- > 0;) {
        plan->bones[plan->roots[index]].request = index + 1;
    }
    for (int32_t bone = 0; has_helper_root && bone < (int32_t)plan->rig->bone_count; bone++) {
        planned_bone *facts = &plan->bones[bone];
        const int32_t parent = plan->rig->parents[bone];
        facts->is_requested =
            facts->request > 0 || (parent != FLN_NONE && plan->bones[parent].is_requested);
        /* Helpers are carried by a chain, unless it is a helper that was asked for. */
        has_helper_root[bone] =
            facts->request > 0 ? facts->is_extra : facts->is_requested && has_helper_root[parent];
        facts->is_extra &= !has_helper_root[bone] || is_stub(plan, bone);
    }
}

/* An outfit's fingers may be named after its garment too. */
static bool is_outfit_finger(const setup_plan *plan, int32_t bone)
{
    const int32_t hand = plan->bones[bone].part;
    const humanoid *parts = &plan->human.parts;
    return (plan->survey.bones[bone].words & FINGER_WORDS) && hand != FLN_NONE &&
           (hand == parts->limbs[SIDE_LEFT][LIMB_HAND] ||
            hand == parts->limbs[SIDE_RIGHT][LIMB_HAND]) &&
           !survey_in_branch(&plan->survey, hand, bone);
}

static void inherit(setup_plan *plan, int32_t bone)
{
    const word_set words = plan->survey.bones[bone].words;
    const int32_t parent = plan->rig->parents[bone];
    planned_bone *facts = &plan->bones[bone];
    /* A bow's string and a shield's strap are taut. */
    facts->swing = words & SWING_WORDS & ~(words & WORD(RIGID) ? WORD(ROPE) : 0);
    if (parent == FLN_NONE) {
        return;
    }
    const planned_bone *above = &plan->bones[parent];
    if (facts->part == FLN_NONE) {
        facts->part = above->part;
        facts->region = above->region;
    }
    facts->is_body |= is_outfit_finger(plan, bone);
    if (!above->is_body && !(words & (NAMED_SWING_WORDS | WORD(RIGID) | WORD(FACE)))) {
        facts->swing |= above->swing;
    }
}

static void pass_up(setup_plan *plan, int32_t bone)
{
    const int32_t parent = plan->rig->parents[bone];
    const planned_bone *facts = &plan->bones[bone];
    if (parent == FLN_NONE) {
        return;
    }
    planned_bone *above = &plan->bones[parent];
    above->is_body |= facts->is_body;
    if (facts->is_extra) {
        return;
    }
    above->forks |= facts->forks || (above->joints > 2 && facts->joints > 1);
    const float reach = facts->reach + survey_distance(&plan->survey, parent, bone);
    if (above->main_child == FLN_NONE || reach >= above->reach) {
        above->main_child = bone;
        above->reach = reach;
        above->joints = facts->joints + 1;
    }
}

bool plan_bones(setup_plan *plan, fln_error *error)
{
    const int32_t count = (int32_t)plan->rig->bone_count;
    plan->bones = ARENA_NEW(plan->memory, planned_bone, plan->rig->bone_count);
    if (!plan->bones) {
        return fail_memory(error);
    }
    measure_character(plan);
    const bool marked = marks_deforming_bones(plan);
    for (int32_t bone = 0; bone < count; bone++) {
        plan->bones[bone] = (planned_bone){.is_extra = is_extra(plan, bone, marked),
                                           .part = FLN_NONE,
                                           .main_child = FLN_NONE,
                                           .joints = 1,
                                           .chain = FLN_NONE,
                                           .rigid_root = FLN_NONE};
    }
    mark_humanoid(plan);
    if (!plan->human.evidence) {
        unname_spine_behind_legs(plan);
    }
    if (plan->physics) {
        bodies_mark_bones(plan);
    }
    mark_requests(plan);
    for (int32_t bone = count; bone-- > 0;) {
        mark_named_body(plan, bone);
        pass_up(plan, bone);
    }
    plan->head = FLN_NONE;
    for (int32_t bone = 0; bone < count; bone++) {
        inherit(plan, bone);
        if (plan->head == FLN_NONE && plan->bones[bone].region == REGION_HEAD &&
            survey_moves_skin(&plan->survey, bone)) {
            plan->head = bone;
        }
    }
    return !plan->memory->failed || fail_memory(error);
}
