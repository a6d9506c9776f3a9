/* For rigs whose names say nothing: an upright figure has two legs that reach lowest, two arms
 * that reach furthest to the sides, and a head above the fork of the arms. */
#include "bake/anatomy/humanoid.h"

#include <math.h>

typedef struct limb_pair {
    int32_t ends[SIDE_COUNT];
    int32_t fork;
} limb_pair;

static bool may_be_body(const rig_survey *survey, int32_t bone)
{
    const word_set words = survey->bones[bone].words;
    const int32_t parent = survey->rig->parents[bone];
    return !(words & (WORD(HELPER) | WORD(RIGID) | WORD(WING) | SWING_WORDS)) &&
           parent != FLN_NONE && survey_moves_skin(survey, parent) &&
           survey->rig->parents[parent] != FLN_NONE;
}

/* The bone furthest along `direction`, outside both `avoided` branches. */
static int32_t furthest_bone(const rig_survey *survey, vec3 direction, int32_t avoided,
                             int32_t also_avoided)
{
    int32_t best = FLN_NONE;
    float best_reach = -INFINITY;
    for (int32_t bone = 0; bone < (int32_t)survey->rig->bone_count; bone++) {
        const float reach = glm_vec3_dot(survey->bones[bone].position, direction);
        if (reach > best_reach && may_be_body(survey, bone) &&
            !survey_in_branch(survey, avoided, bone) &&
            !survey_in_branch(survey, also_avoided, bone)) {
            best = bone;
            best_reach = reach;
        }
    }
    return best;
}

static int32_t limb_root(const rig_survey *survey, int32_t fork, int32_t bone)
{
    while (bone != fork && survey->rig->parents[bone] != fork) {
        bone = survey->rig->parents[bone];
    }
    return bone;
}

/* The topmost bone above `foot` that is still no more than half-way up the figure's legs. */
static int32_t shin_of(const rig_survey *survey, int32_t foot)
{
    const float limit = survey->bones[foot].position[1] + 0.15F * survey->rig->size;
    int32_t bone = foot;
    while (survey->rig->parents[bone] != FLN_NONE && survey->bones[bone].position[1] < limit) {
        bone = survey->rig->parents[bone];
    }
    return bone;
}

static bool join_pair(const rig_survey *survey, limb_pair *pair)
{
    pair->fork = survey_common_ancestor(survey, pair->ends[0], pair->ends[1]);
    return pair->fork != FLN_NONE && pair->fork != pair->ends[0] && pair->fork != pair->ends[1];
}

/* A limb's upper and lower part are its two longest bones in a row. */
static void split_limb(const rig_survey *survey, int32_t fork, int32_t end, int32_t *parts)
{
    const int32_t *parents = survey->rig->parents;
    float best = 0;
    for (; parents[end] != fork && parents[parents[end]] != fork; end = parents[end]) {
        const int32_t lower = parents[end];
        const int32_t upper = parents[lower];
        const float score =
            survey_distance(survey, upper, lower) * survey_distance(survey, lower, end);
        if (score > best) {
            best = score;
            parts[0] = upper;
            parts[1] = lower;
            parts[2] = end;
        }
    }
}

/* The figure faces where its toes point, or else +Z. */
static void find_left(const rig_survey *survey, limb_pair *legs, vec3 left)
{
    surveyed_bone *bones = survey->bones;
    glm_vec3_sub(bones[limb_root(survey, legs->fork, legs->ends[0])].position,
                 bones[limb_root(survey, legs->fork, legs->ends[1])].position, left);
    if (glm_vec3_norm(left) < 1e-3F * survey->rig->size) {
        glm_vec3_sub(bones[legs->ends[0]].position, bones[legs->ends[1]].position, left);
    }
    left[1] = 0;
    glm_vec3_normalize(left);
    vec3 forward;
    vec3 toes;
    glm_vec3_cross(left, GLM_YUP, forward);
    glm_vec3_sub(bones[legs->ends[0]].position, bones[survey->rig->parents[legs->ends[0]]].position,
                 toes);
    const float toes_ahead = glm_vec3_dot(toes, forward);
    const bool has_toes = fabsf(toes_ahead) > 0.4F * glm_vec3_norm(toes);
    if ((has_toes ? toes_ahead : forward[2]) < 0) {
        glm_vec3_negate(left);
        *legs = (limb_pair){{legs->ends[1], legs->ends[0]}, legs->fork};
    }
}

/* The second bone up from the chest, or the first if there is no neck. */
static int32_t find_head(const rig_survey *survey, const limb_pair *arms)
{
    const int32_t top = furthest_bone(survey, GLM_YUP, limb_root(survey, arms->fork, arms->ends[0]),
                                      limb_root(survey, arms->fork, arms->ends[1]));
    if (top == arms->fork || !survey_in_branch(survey, arms->fork, top)) {
        return FLN_NONE;
    }
    const int32_t neck = limb_root(survey, arms->fork, top);
    const int32_t next = limb_root(survey, neck, top);
    const bool next_is_head =
        survey->bones[next].skin >= survey->bones[neck].skin && survey_moves_skin(survey, next);
    return next_is_head ? next : neck;
}

static bool stands_upright(const rig_survey *survey, const limb_pair *legs, const limb_pair *arms)
{
    vec3 trunk;
    glm_vec3_sub(survey->bones[arms->fork].position,
                 survey->bones[limb_root(survey, legs->fork, legs->ends[0])].position, trunk);
    return trunk[1] > 0.7F * glm_vec3_norm(trunk);
}

void humanoid_limbs_from_shape(const rig_survey *survey, humanoid *parts)
{
    vec3 down = {0, -1, 0};
    limb_pair legs = {.ends = {furthest_bone(survey, down, FLN_NONE, FLN_NONE)}};
    if (legs.ends[0] == FLN_NONE) {
        return;
    }
    legs.ends[1] = furthest_bone(survey, down, shin_of(survey, legs.ends[0]), FLN_NONE);
    if (!join_pair(survey, &legs)) {
        return;
    }
    vec3 outward;
    find_left(survey, &legs, outward);
    limb_pair arms;
    for (int side = 0; side < SIDE_COUNT; side++) {
        arms.ends[side] = furthest_bone(survey, outward, limb_root(survey, legs.fork, legs.ends[0]),
                                        limb_root(survey, legs.fork, legs.ends[1]));
        glm_vec3_negate(outward);
    }
    if (!join_pair(survey, &arms) || !stands_upright(survey, &legs, &arms)) {
        return;
    }
    for (int side = 0; side < SIDE_COUNT; side++) {
        split_limb(survey, legs.fork, legs.ends[side], &parts->limbs[side][LIMB_UPPER_LEG]);
        split_limb(survey, arms.fork, arms.ends[side], &parts->limbs[side][LIMB_UPPER_ARM]);
    }
    parts->trunk[TRUNK_HEAD] = find_head(survey, &arms);
}
