/* For rigs whose names say nothing: an upright figure has two legs that reach lowest, two arms
 * that reach furthest to the sides, and a head above the fork of the arms. */
#include "anatomy/humanoid.h"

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
    const float limit = survey->bones[foot].position[1] + 0.15F * survey->size;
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

/* Whether the skeleton runs straight on through `bone`, as it does at a twist bone. */
static bool lies_in_line(const rig_survey *survey, int32_t above, int32_t bone, int32_t below)
{
    const float through =
        survey_distance(survey, above, bone) + survey_distance(survey, bone, below);
    return through < 1.0002F * survey_distance(survey, above, below);
}

/* A limb's upper and lower part are its two longest runs of bones in a row. A run is one bone, or
 * two in a straight line, where a twist bone splits the part. */
void humanoid_split_limb(const rig_survey *survey, int32_t fork, int32_t end, int32_t *parts)
{
    enum { LONGEST_PATH = 24 };
    int32_t path[LONGEST_PATH];
    int count = 0;
    for (; end != fork && count < LONGEST_PATH; end = survey->rig->parents[end]) {
        if (count == 0 || !(survey->bones[end].words & WORD(HELPER))) {
            path[count++] = end;
        }
    }
    float best = 0;
    for (int run = 1; run <= 2; run++) {
        for (int at = 0; at + 2 * run < count; at++) {
            const int32_t *joints = path + at;
            const float upper = survey_distance(survey, joints[2 * run], joints[run]);
            const float lower = survey_distance(survey, joints[run], joints[0]);
            const bool is_split = run == 2 && fminf(upper, lower) > 0.7F * fmaxf(upper, lower) &&
                                  lies_in_line(survey, joints[0], joints[1], joints[2]) &&
                                  lies_in_line(survey, joints[2], joints[3], joints[4]) &&
                                  upper * lower > 2.5F * best;
            if (upper * lower > best && (run == 1 || is_split)) {
                best = upper * lower;
                parts[0] = joints[2 * run];
                parts[1] = joints[run];
                parts[2] = joints[0];
            }
        }
    }
}

/* The figure faces where its toes point, or else +Z. */
static void find_left(const rig_survey *survey, limb_pair *legs, vec3 left)
{
    surveyed_bone *bones = survey->bones;
    glm_vec3_sub(bones[limb_root(survey, legs->fork, legs->ends[0])].position,
                 bones[limb_root(survey, legs->fork, legs->ends[1])].position, left);
    if (glm_vec3_norm(left) < 1e-3F * survey->size) {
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
        humanoid_split_limb(survey, legs.fork, legs.ends[side],
                            &parts->limbs[side][LIMB_UPPER_LEG]);
        humanoid_split_limb(survey, arms.fork, arms.ends[side],
                            &parts->limbs[side][LIMB_UPPER_ARM]);
    }
    parts->trunk[TRUNK_HEAD] = find_head(survey, &arms);
}
