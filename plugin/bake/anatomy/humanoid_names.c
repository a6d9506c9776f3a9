/* Knees and elbows are named alike in most tools, while "shoulder", "hip" and "leg" are not. So
 * each limb is found at its middle joint, and followed through the hierarchy from there. */
#include "bake/anatomy/humanoid.h"

#include <string.h>

#define NOT_BODY_WORDS (WORD(HELPER) | WORD(RIGID) | WORD(END) | SWING_WORDS)

typedef struct limb_words {
    word_set limb;
    word_set upper;
    word_set middle;
    word_set end;
    limb_part first_part;
} limb_words;

static const limb_words leg_words = {WORD(LEG), WORD(THIGH), WORD(KNEE), WORD(FOOT),
                                     LIMB_UPPER_LEG};
static const limb_words arm_words = {WORD(ARM), 0, WORD(ELBOW), WORD(HAND), LIMB_UPPER_ARM};

static bool is_body(const rig_survey *survey, int32_t bone, word_set all, word_set any)
{
    const word_set words = survey->bones[bone].words;
    return !(words & NOT_BODY_WORDS) && (words & all) == all && (words & any);
}

static int32_t body_parent(const rig_survey *survey, int32_t bone)
{
    do {
        bone = survey->rig->parents[bone];
    } while (bone != FLN_NONE && (survey->bones[bone].words & WORD(HELPER)));
    return bone;
}

/* Rigs often hold a limb several times over; the one that deforms the skin is the one to move. */
static int deform_rank(const rig_survey *survey, int32_t bone)
{
    const surveyed_bone *facts = &survey->bones[bone];
    return 1 + (facts->branch_skin > 0 ? 8 : 0) + (facts->words & WORD(DEFORM) ? 4 : 0) +
           (facts->branch_size > 1 ? 1 : 0);
}

static int middle_joint_rank(const rig_survey *survey, int32_t bone, const limb_words *limb,
                             word_set side)
{
    if (!is_body(survey, bone, side, limb->limb | limb->middle)) {
        return 0;
    }
    const int32_t parent = body_parent(survey, bone);
    const word_set words = survey->bones[bone].words;
    if (parent == FLN_NONE || !(survey->bones[parent].words & side)) {
        return 0;
    }
    if (words & (limb->middle | WORD(LOWER))) {
        return deform_rank(survey, bone) + 2;
    }
    const bool follows_upper = is_body(survey, parent, side, limb->limb | limb->upper);
    const bool is_other_part = words & (WORD(UPPER) | limb->upper | limb->end);
    return follows_upper && !is_other_part ? deform_rank(survey, bone) : 0;
}

static int32_t find_middle_joint(const rig_survey *survey, const limb_words *limb, word_set side)
{
    int32_t best = FLN_NONE;
    int best_rank = 0;
    for (int32_t bone = 0; bone < (int32_t)survey->rig->bone_count; bone++) {
        const int rank = middle_joint_rank(survey, bone, limb, side);
        if (rank > best_rank) {
            best = bone;
            best_rank = rank;
        }
    }
    return best;
}

/* A part may be split in several bones of one name, of which the first is the joint. */
static int32_t first_segment(const rig_survey *survey, int32_t bone)
{
    int32_t parent = body_parent(survey, bone);
    while (parent != FLN_NONE && survey->bones[parent].words == survey->bones[bone].words) {
        bone = parent;
        parent = body_parent(survey, bone);
    }
    return bone;
}

/* The best bone below `root`, or in the whole rig for FLN_NONE; of equals, the topmost. */
static int32_t find_below(const rig_survey *survey, int32_t root, word_set all, word_set any,
                          word_set none)
{
    const bool everywhere = root == FLN_NONE;
    const uint32_t first = everywhere ? 0 : survey->bones[root].order + 1;
    const uint32_t count =
        everywhere ? survey->rig->bone_count : survey->bones[root].branch_size - 1;
    int32_t best = FLN_NONE;
    for (uint32_t order = first; order < first + count; order++) {
        const int32_t bone = survey->depth_first[order];
        if (is_body(survey, bone, all, any) && !(survey->bones[bone].words & none) &&
            (best == FLN_NONE || deform_rank(survey, bone) > deform_rank(survey, best))) {
            best = bone;
        }
    }
    return best;
}

static void find_limb(const rig_survey *survey, const limb_words *limb, word_set side,
                      int32_t *parts)
{
    const int32_t middle = find_middle_joint(survey, limb, side);
    if (middle == FLN_NONE) {
        return;
    }
    int32_t end = find_below(survey, middle, 0, limb->end, FINGER_WORDS & ~WORD(FINGER));
    if (end == FLN_NONE) {
        /* An IK rig may keep its feet under the root. */
        end = find_below(survey, FLN_NONE, side, limb->end, FINGER_WORDS);
    }
    if (end == FLN_NONE) {
        /* 足 is the leg in MMD, and the foot where a shin has a name of its own. */
        end = find_below(survey, middle, 0, limb->limb, limb->middle | WORD(LOWER));
    }
    /* Where a wrist carries a hand, the hand is what is animated. */
    const int32_t next = end == FLN_NONE ? FLN_NONE : survey->rig->first_children[end];
    if (limb == &arm_words && next != FLN_NONE && survey->rig->next_siblings[next] == FLN_NONE &&
        survey->bones[next].words == survey->bones[end].words) {
        end = next;
    }
    parts[limb->first_part] = first_segment(survey, body_parent(survey, middle));
    parts[limb->first_part + 1] = middle;
    parts[limb->first_part + 2] = end;
}

static int32_t find_shoulder(const rig_survey *survey, int32_t upper_arm, word_set side)
{
    const int32_t parent = body_parent(survey, upper_arm);
    if (parent != FLN_NONE && is_body(survey, parent, side, WORD(SHOULDER))) {
        return first_segment(survey, parent);
    }
    return find_below(survey, FLN_NONE, side | WORD(DEFORM), WORD(SHOULDER), 0);
}

/* A Biped numbers its fingers from "Finger0", the thumb. */
static int32_t find_numbered_finger(const rig_survey *survey, int32_t hand, int finger)
{
    const fln_rig *rig = survey->rig;
    for (int32_t bone = rig->first_children[hand]; bone != FLN_NONE;
         bone = rig->next_siblings[bone]) {
        const char *number = strstr(rig->names[bone], "Finger");
        if (number && number[6] == '0' + finger && number[7] == '\0') {
            return bone;
        }
    }
    return FLN_NONE;
}

static void find_fingers(const rig_survey *survey, int32_t hand, int32_t *parts)
{
    for (int finger = 0; finger < FINGER_COUNT; finger++) {
        const word_set name = WORD(THUMB) << finger;
        int32_t bone = find_below(survey, hand, 0, name, 0);
        const word_set palm = WORD(HAND) | WORD(FINGER);
        if (bone == FLN_NONE) {
            bone = find_numbered_finger(survey, hand, finger);
        } else if (finger > 0 && (survey->bones[bone].words & palm) == palm &&
                   survey->bones[bone].branch_size > FINGER_JOINTS) {
            bone = find_below(survey, bone, 0, name, 0);
        }
        for (int joint = 0; joint < FINGER_JOINTS && bone != FLN_NONE; joint++) {
            parts[LIMB_FINGERS + finger * FINGER_JOINTS + joint] = bone;
            bone = find_below(survey, bone, 0, FINGER_WORDS, 0);
        }
    }
}

/* Rigify calls the head its last spine bone. */
static int32_t find_head(const rig_survey *survey, const humanoid *parts)
{
    const int32_t named = find_below(survey, FLN_NONE, 0, WORD(HEAD), SIDE_WORDS);
    const int32_t arm = parts->limbs[SIDE_LEFT][LIMB_UPPER_ARM];
    if (arm == FLN_NONE) {
        return named;
    }
    int32_t highest = FLN_NONE;
    float height = survey->bones[arm].position[1];
    const word_set deform = survey->bones[arm].words & WORD(DEFORM);
    for (int32_t bone = 0; bone < (int32_t)survey->rig->bone_count; bone++) {
        if (is_body(survey, bone, deform, WORD(SPINE) | WORD(NECK)) &&
            survey->bones[bone].position[1] > height) {
            highest = bone;
            height = survey->bones[bone].position[1];
        }
    }
    const bool named_deforms = named != FLN_NONE && (survey->bones[named].words & deform) == deform;
    return named_deforms || highest == FLN_NONE ? named : highest;
}

void humanoid_limbs_from_names(const rig_survey *survey, humanoid *parts)
{
    for (int index = 0; index < SIDE_COUNT; index++) {
        const word_set side = index == SIDE_LEFT ? WORD(LEFT) : WORD(RIGHT);
        int32_t *limbs = parts->limbs[index];
        find_limb(survey, &leg_words, side, limbs);
        find_limb(survey, &arm_words, side, limbs);
        if (limbs[LIMB_FOOT] != FLN_NONE) {
            limbs[LIMB_TOES] = find_below(survey, limbs[LIMB_FOOT], 0, WORD(TOE), 0);
        }
        if (limbs[LIMB_UPPER_ARM] != FLN_NONE) {
            limbs[LIMB_SHOULDER] = find_shoulder(survey, limbs[LIMB_UPPER_ARM], side);
        }
        if (limbs[LIMB_HAND] != FLN_NONE) {
            find_fingers(survey, limbs[LIMB_HAND], limbs);
        }
    }
    parts->trunk[TRUNK_HEAD] = find_head(survey, parts);
}
