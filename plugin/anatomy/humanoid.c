#include "anatomy/humanoid.h"

#include "formats/vrm/vrm.h"

static bool has_limbs(const humanoid *parts)
{
    static const limb_part needed[] = {LIMB_UPPER_LEG, LIMB_LOWER_LEG, LIMB_UPPER_ARM,
                                       LIMB_LOWER_ARM};
    for (size_t index = 0; index < COUNT_OF(needed); index++) {
        const int32_t left = parts->limbs[SIDE_LEFT][needed[index]];
        const int32_t right = parts->limbs[SIDE_RIGHT][needed[index]];
        if (left == FLN_NONE || right == FLN_NONE || left == right) {
            return false;
        }
    }
    return true;
}

static int32_t fork_of(const rig_survey *survey, const humanoid *parts, limb_part part)
{
    return survey_common_ancestor(survey, parts->limbs[SIDE_LEFT][part],
                                  parts->limbs[SIDE_RIGHT][part]);
}

static int32_t find_hips(const rig_survey *survey, const humanoid *parts, int32_t top)
{
    const int32_t *parents = survey->rig->parents;
    /* Rigify hangs the limbs on mechanism bones, and the deforming spine apart from them. */
    if (survey->bones[top].words & WORD(DEFORM)) {
        int32_t base = top;
        while (parents[base] != FLN_NONE && (survey->bones[parents[base]].words & WORD(DEFORM))) {
            base = parents[base];
        }
        if (base != top && !survey_in_branch(survey, base, parts->limbs[0][LIMB_UPPER_LEG])) {
            return base;
        }
    }
    const int32_t fork =
        survey_common_ancestor(survey, top, fork_of(survey, parts, LIMB_UPPER_LEG));
    /* A Biped's thighs hang on its first spine bone. */
    if (fork != FLN_NONE && parents[fork] != FLN_NONE &&
        (survey->bones[fork].words & WORD(SPINE)) &&
        (survey->bones[parents[fork]].words & WORD(HIPS))) {
        return parents[fork];
    }
    return fork;
}

/* The bone that carries the arms: not the neck, where a Biped hangs them. */
static int32_t find_trunk_top(const rig_survey *survey, const humanoid *parts, int32_t top)
{
    const int32_t arms = fork_of(survey, parts, LIMB_UPPER_ARM);
    const int32_t hips = parts->trunk[TRUNK_HIPS];
    const bool arms_on_trunk =
        survey_in_branch(survey, arms, top) && survey_in_branch(survey, hips, arms);
    const float arm_height = survey->bones[parts->limbs[0][LIMB_UPPER_ARM]].position[1];
    int32_t bone = arms_on_trunk ? arms : top;
    while (bone != hips && ((survey->bones[bone].words & (WORD(NECK) | WORD(HEAD))) ||
                            (!arms_on_trunk && survey->bones[bone].position[1] > arm_height))) {
        bone = survey->rig->parents[bone];
    }
    return bone;
}

/* The ancestor of `bone` that is `steps` below `root`. */
static int32_t bone_below(const rig_survey *survey, int32_t root, int32_t bone, uint32_t steps)
{
    int32_t ahead = bone;
    for (uint32_t step = 0; step < steps && ahead != root; step++) {
        ahead = survey->rig->parents[ahead];
    }
    for (; ahead != root; ahead = survey->rig->parents[ahead]) {
        bone = survey->rig->parents[bone];
    }
    return bone;
}

static void fill_spine(const rig_survey *survey, int32_t top, humanoid *parts)
{
    const int32_t hips = parts->trunk[TRUNK_HIPS];
    uint32_t count = 0;
    for (int32_t bone = top; bone != hips; bone = survey->rig->parents[bone]) {
        count++;
    }
    if (count >= 1) {
        parts->trunk[TRUNK_SPINE] = bone_below(survey, hips, top, 1);
    }
    if (count >= 2) {
        parts->trunk[TRUNK_CHEST] = bone_below(survey, hips, top, count / 2 + 1);
    }
    if (count >= 3) {
        parts->trunk[TRUNK_UPPER_CHEST] = top;
    }
}

/* The trunk is found from the hierarchy, since its names differ in every tool. */
bool humanoid_fill_trunk(const rig_survey *survey, humanoid *parts)
{
    if (!has_limbs(parts)) {
        return false;
    }
    const int32_t head = parts->trunk[TRUNK_HEAD];
    const int32_t top = head != FLN_NONE ? head : fork_of(survey, parts, LIMB_UPPER_ARM);
    const int32_t hips = top != FLN_NONE ? find_hips(survey, parts, top) : FLN_NONE;
    if (hips == FLN_NONE || hips == head) {
        return false;
    }
    parts->trunk[TRUNK_HIPS] = hips;
    const int32_t chest = find_trunk_top(survey, parts, top);
    fill_spine(survey, chest, parts);
    if (head != FLN_NONE && head != chest && survey->rig->parents[head] != chest) {
        parts->trunk[TRUNK_NECK] = bone_below(survey, chest, head, 1);
    }
    return true;
}

/* From the ankle to the toes, or else to the foot's first child. */
static bool points_back(const rig_survey *survey, const int32_t *limbs, vec3 forward, vec3 up)
{
    const int32_t foot = limbs[LIMB_FOOT];
    if (foot == FLN_NONE || survey->rig->first_children[foot] == FLN_NONE) {
        return false;
    }
    const int32_t toes =
        limbs[LIMB_TOES] != FLN_NONE ? limbs[LIMB_TOES] : survey->rig->first_children[foot];
    vec3 along;
    vec3 shin;
    glm_vec3_sub(survey->bones[toes].position, survey->bones[foot].position, along);
    glm_vec3_sub(survey->bones[limbs[LIMB_LOWER_LEG]].position, survey->bones[foot].position, shin);
    const bool stands = glm_vec3_dot(shin, up) > 0.9F * glm_vec3_norm(shin);
    const bool is_toe = toes == limbs[LIMB_TOES] || (survey->bones[toes].words & WORD(END));
    return stands && is_toe && glm_vec3_dot(along, forward) < -0.5F * glm_vec3_norm(along);
}

/* A mirrored export, or a rigger who named the sides as seen from the front, puts "left" on the
 * right. Both feet then point away from where the names say that the figure faces. */
static void correct_sides(const rig_survey *survey, humanoid *parts)
{
    int32_t *left = parts->limbs[SIDE_LEFT];
    int32_t *right = parts->limbs[SIDE_RIGHT];
    surveyed_bone *bones = survey->bones;
    vec3 across;
    vec3 up;
    vec3 forward;
    glm_vec3_sub(bones[left[LIMB_UPPER_ARM]].position, bones[right[LIMB_UPPER_ARM]].position,
                 across);
    glm_vec3_sub(bones[left[LIMB_UPPER_ARM]].position, bones[left[LIMB_UPPER_LEG]].position, up);
    glm_vec3_crossn(across, up, forward);
    glm_vec3_crossn(forward, across, up);
    if (points_back(survey, left, forward, up) && points_back(survey, right, forward, up)) {
        for (int part = 0; part < LIMB_PART_COUNT; part++) {
            const int32_t bone = left[part];
            left[part] = right[part];
            right[part] = bone;
        }
    }
}

bool humanoid_find(const rig_survey *survey, found_humanoid *found, fln_error *error)
{
    humanoid *parts = &found->parts;
    if (!vrm_read_humanoid(survey->asset->source, parts, error)) {
        return false;
    }
    found->evidence = "its VRM map";
    if (has_limbs(parts) && parts->trunk[TRUNK_HIPS] != FLN_NONE) {
        return true;
    }
    found->evidence = "its bone names";
    humanoid_clear(parts);
    humanoid_limbs_from_names(survey, parts);
    if (humanoid_fill_trunk(survey, parts)) {
        correct_sides(survey, parts);
        return true;
    }
    found->evidence = "its shape";
    humanoid_clear(parts);
    humanoid_limbs_from_shape(survey, parts);
    if (!humanoid_fill_trunk(survey, parts)) {
        found->evidence = NULL;
        humanoid_clear(parts);
    }
    return true;
}

int32_t humanoid_pelvis(const rig_survey *survey, const humanoid *parts)
{
    const int32_t hips = parts->trunk[TRUNK_HIPS];
    const int32_t bone = fork_of(survey, parts, LIMB_UPPER_LEG);
    const bool is_pelvis =
        survey_in_branch(survey, hips, bone) && (survey->bones[bone].words & WORD(HIPS));
    return is_pelvis ? bone : hips;
}
