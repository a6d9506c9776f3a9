/* Classifies an unnamed run of bones by its shape. A wrong chain on a limb does more harm than a
 * missed one, so anything doubtful is left alone. */
#include "setup/plan.h"

#include <math.h>

#define TELLING_WORDS ((BODY_WORDS & ~WORD_RANGE(MIDDLE, LITTLE)) | WORD(RIGID) | WORD(HELPER))
#define SHORTEST_UNNAMED 0.08F
#define HANGING 0.6F /* the least drop of a run that hangs, as a share of its span */

typedef struct run_shape {
    vec3 direction; /* from root to end */
    uint32_t alike; /* siblings of about its length, itself included */
    bool has_twin;
    bool reaches_floor;
} run_shape;

static run_shape describe_run(const setup_plan *plan, int32_t root)
{
    const planned_bone *facts = &plan->bones[root];
    float *end = rest_position(plan, last_bone(plan, root));
    run_shape shape = {.reaches_floor = end[1] < plan->lowest + 0.06F * plan->size};
    glm_vec3_sub(end, rest_position(plan, root), shape.direction);
    glm_vec3_normalize(shape.direction);
    for (int32_t other = plan->rig->first_children[plan->rig->parents[root]];
         other != FLN_NONE && shape.alike < 8; other = plan->rig->next_siblings[other]) {
        const planned_bone *sibling = &plan->bones[other];
        const float difference = fabsf(sibling->reach - facts->reach);
        if (!sibling->is_body || !plan->human.evidence) {
            shape.alike += difference < 0.35F * facts->reach;
            shape.has_twin |= other != root && sibling->joints == facts->joints &&
                              difference < 0.1F * facts->reach;
        }
    }
    return shape;
}

/* Level, and of unit length. A creature with no named head is taken to face +Z. */
static void find_forward(const setup_plan *plan, int32_t root, vec3 forward)
{
    const humanoid *parts = &plan->human.parts;
    glm_vec3_copy(GLM_ZUP, forward);
    if (plan->human.evidence) {
        glm_vec3_sub(rest_position(plan, parts->limbs[SIDE_LEFT][LIMB_UPPER_ARM]),
                     rest_position(plan, parts->limbs[SIDE_RIGHT][LIMB_UPPER_ARM]), forward);
        glm_vec3_cross(forward, GLM_YUP, forward);
    } else if (plan->head != FLN_NONE) {
        glm_vec3_sub(rest_position(plan, plan->head), rest_position(plan, root), forward);
    }
    forward[1] = 0;
    glm_vec3_normalize(forward);
}

static float backwardness(const setup_plan *plan, int32_t root, vec3 direction)
{
    vec3 forward;
    find_forward(plan, root, forward);
    return -glm_vec3_dot(forward, direction);
}

/* Twist bones run along an arm, and so point down too where it hangs. */
static bool is_off_the_arm(const setup_plan *plan, int32_t root, run_shape *shape)
{
    vec3 along;
    part_direction(plan, plan->bones[root].part, along);
    return glm_vec3_dot(along, shape->direction) < 0.8F;
}

static swing_kind swing_on_humanoid(const setup_plan *plan, int32_t root, run_shape *shape)
{
    const planned_bone *facts = &plan->bones[root];
    const bool is_hanging = shape->direction[1] < -HANGING;
    vec3 outward;
    glm_vec3_sub(rest_position(plan, last_bone(plan, root)), rest_position(plan, facts->part),
                 outward);
    const bool is_behind = backwardness(plan, root, outward) > 0;
    if (facts->region == REGION_HEAD) {
        return shape->has_twin && shape->direction[1] > 0.6F ? SWING_EAR : SWING_HAIR;
    }
    if (is_on_forearm(plan, root)) {
        return shape->direction[1] < -0.9F && is_off_the_arm(plan, root, shape) ? SWING_SLEEVE
                                                                                : SWING_NONE;
    }
    if (facts->region != REGION_HIPS && facts->region != REGION_TRUNK) {
        return SWING_NONE;
    }
    const bool at_waist =
        facts->region == REGION_HIPS || facts->part == plan->human.parts.trunk[TRUNK_SPINE];
    if (at_waist && is_hanging && shape->alike >= 3 &&
        (!shape->reaches_floor || shape->alike > 4)) {
        return SWING_SKIRT;
    }
    if (at_waist) {
        return is_behind && !shape->has_twin ? SWING_TAIL : SWING_NONE;
    }
    return is_hanging && is_behind ? SWING_CAPE : SWING_NONE;
}

/* A cat's tail stands and a cow's hangs, but both start at the very back. */
static bool points_backward(const setup_plan *plan, int32_t root, run_shape *shape)
{
    vec3 stem;
    glm_vec3_sub(rest_position(plan, root), rest_position(plan, plan->rig->parents[root]), stem);
    glm_vec3_normalize(stem);
    const float least = backwardness(plan, root, stem) > 0.7F ? 0 : 0.4F;
    return backwardness(plan, root, shape->direction) > (shape->reaches_floor ? 0.7F : least);
}

/* A tail leaves the trunk where legs do, has no twin, and points away from the head. */
static bool is_creature_tail(const setup_plan *plan, int32_t root, run_shape *shape)
{
    const planned_bone *above = &plan->bones[plan->rig->parents[root]];
    return (above->forks || above->is_body) && !shape->has_twin &&
           (above->region == REGION_NONE || above->region == REGION_TRUNK) &&
           points_backward(plan, root, shape);
}

static bool has_telling_name(const setup_plan *plan, int32_t root)
{
    for (int32_t bone = root; bone != FLN_NONE; bone = plan->bones[bone].main_child) {
        if (plan->survey.bones[bone].words & (TELLING_WORDS | (SWING_WORDS & ~WORD(PHYSICS)))) {
            return true;
        }
    }
    return false;
}

static bool hangs(const setup_plan *plan, int32_t root)
{
    float *start = rest_position(plan, root);
    float *end = rest_position(plan, last_bone(plan, root));
    return start[1] - end[1] > HANGING * glm_vec3_distance(start, end);
}

static bool is_pendant(const setup_plan *plan, int32_t root)
{
    return (plan->survey.bones[root].words & WORD(ORNAMENT)) && hangs(plan, root);
}

swing_kind swing_from_shape(const setup_plan *plan, int32_t root)
{
    const planned_bone *facts = &plan->bones[root];
    const int32_t parent = plan->rig->parents[root];
    const bool is_marked = (facts->swing & WORD(PHYSICS)) || is_pendant(plan, root);
    const bool is_long = facts->joints >= 3 && facts->reach > SHORTEST_UNNAMED * plan->size;
    if (parent == FLN_NONE || facts->forks || !(is_long || is_marked) ||
        has_telling_name(plan, root) ||
        (plan->survey.bones[parent].words & (WORD(RIGID) | WORD(WING) | WORD(FACE)))) {
        return SWING_NONE;
    }
    run_shape shape = describe_run(plan, root);
    swing_kind kind = SWING_NONE;
    const bool starts_run = plan->bones[parent].is_body || plan->bones[parent].forks;
    if (plan->human.evidence && facts->part != FLN_NONE && starts_run) {
        kind = swing_on_humanoid(plan, root, &shape);
    } else if (!plan->human.evidence && is_creature_tail(plan, root, &shape)) {
        kind = SWING_TAIL;
    }
    return kind == SWING_NONE && is_marked ? SWING_RIBBON : kind;
}

swing_kind swing_from_place(const setup_plan *plan, int32_t root)
{
    const swing_kind kind = swing_from_shape(plan, root);
    if (kind != SWING_NONE) {
        return kind;
    }
    if (plan->bones[root].region == REGION_HEAD) {
        return plan->human.evidence ? SWING_HAIR : SWING_EAR;
    }
    if (hangs(plan, root)) {
        return SWING_RIBBON;
    }
    return plan->human.evidence ? SWING_FEELER : SWING_TAIL;
}

static bool is_flesh(const setup_plan *plan, int32_t bone)
{
    return !plan->bones[bone].is_extra &&
           (!plan->survey.has_skin || plan->survey.bones[bone].skin > 0);
}

static float distance_to_trunk(const setup_plan *plan, int32_t bone)
{
    float least = INFINITY;
    for (int32_t other = 0; other < (int32_t)plan->rig->bone_count; other++) {
        const planned_bone *facts = &plan->bones[other];
        if (facts->part == other && (facts->region & (REGION_TRUNK | REGION_HIPS)) &&
            is_flesh(plan, other) && !survey_in_branch(&plan->survey, bone, other)) {
            least = fminf(least, survey_distance(&plan->survey, bone, other));
        }
    }
    return least;
}

/* The deforming bones of a Rigify tail start at its tip and run back to the body. They hang from a
 * control there or, if controls were not exported, from nothing that has flesh. */
bool runs_backward(const setup_plan *plan, int32_t root)
{
    const planned_bone *facts = &plan->bones[root];
    const int32_t parent = plan->rig->parents[root];
    const bool is_named_tail = facts->swing == WORD(TAIL);
    const bool is_nameless = !facts->swing && (plan->survey.bones[root].words & WORD(DEFORM)) &&
                             !has_telling_name(plan, root);
    if (!(is_named_tail || is_nameless) || facts->joints < 3 || facts->forks ||
        parent == FLN_NONE ||
        !(plan->bones[parent].is_extra || plan->bones[parent].part == FLN_NONE) ||
        (plan->survey.has_skin && is_flesh(plan, parent))) {
        return false;
    }
    const float from_end = distance_to_trunk(plan, last_bone(plan, root));
    return from_end < 0.6F * facts->reach && distance_to_trunk(plan, root) > 1.5F * from_end;
}
