/* Knees and elbows are named alike in most tools, while "shoulder", "hip" and "leg" are not. So
 * each limb is found at its middle joint, and followed through the hierarchy from there. Names only
 * give the candidates; skin weights and the hierarchy choose among them. */
#include "anatomy/humanoid.h"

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

/* A part may be split in several bones of one name, of which the first is the joint. */
static int32_t first_segment(const rig_survey *survey, int32_t bone)
{
    enum { MOST_SEGMENTS = 8 };
    int32_t parent = body_parent(survey, bone);
    for (int count = 1; count < MOST_SEGMENTS && parent != FLN_NONE &&
                        survey->bones[parent].words == survey->bones[bone].words;
         count++) {
        bone = parent;
        parent = body_parent(survey, bone);
    }
    return bone;
}

/* Evidence that a bone is a part of the body. Each bit outweighs all those before it. */
enum {
    RANK_CANDIDATE = 1 << 0,
    RANK_HAS_CHILD = 1 << 1,
    RANK_NAMED = 1 << 2, /* as a knee or an elbow, and not just as a leg or an arm */
    RANK_DEFORMS = 1 << 3,
    RANK_CARRIES_END = 1 << 4, /* a hand or a foot hangs below it */
    RANK_PARTS_LIMB = 1 << 5,  /* there is a length of limb both above and below it */
    RANK_MOVES_SKIN = 1 << 6
};

/* Rigs often hold a limb several times over; the one that deforms the skin is the one to move. */
static int deform_rank(const rig_survey *survey, int32_t bone)
{
    const surveyed_bone *facts = &survey->bones[bone];
    return RANK_CANDIDATE | (facts->branch_skin > 0 ? RANK_MOVES_SKIN : 0) |
           (facts->words & WORD(DEFORM) ? RANK_DEFORMS : 0) |
           (facts->branch_size > 1 ? RANK_HAS_CHILD : 0);
}

static int middle_joint_rank(const rig_survey *survey, int32_t bone, const limb_words *limb,
                             word_set side)
{
    if (!is_body(survey, bone, side, limb->limb | limb->middle)) {
        return 0;
    }
    const int32_t parent = body_parent(survey, bone);
    const surveyed_bone *facts = &survey->bones[bone];
    if (parent == FLN_NONE || !(survey->bones[parent].words & side)) {
        return 0;
    }
    const bool named = facts->words & (limb->middle | WORD(LOWER));
    const bool follows_upper = is_body(survey, parent, side, limb->limb | limb->upper);
    if (!named && (!follows_upper || (facts->words & (WORD(UPPER) | limb->upper | limb->end)))) {
        return 0;
    }
    const float upper = survey_distance(survey, first_segment(survey, parent), bone);
    const bool parts_limb = upper > 0.1F * facts->reach && facts->reach > 0.4F * upper;
    return deform_rank(survey, bone) | (named ? RANK_NAMED : 0) |
           (facts->words_below & limb->end ? RANK_CARRIES_END : 0) |
           (parts_limb ? RANK_PARTS_LIMB : 0);
}

/* The places in depth-first order of the bones below `root`, or of all bones for FLN_NONE. */
typedef struct bone_range {
    uint32_t first;
    uint32_t end;
} bone_range;

static bone_range range_below(const rig_survey *survey, int32_t root)
{
    if (root == FLN_NONE) {
        return (bone_range){0, survey->rig->bone_count};
    }
    const surveyed_bone *facts = &survey->bones[root];
    return (bone_range){facts->order + 1, facts->order + facts->branch_size};
}

typedef struct choice {
    int32_t bone;
    int rank;
} choice;

/* Of two with one rank, the one that moves more skin wins, and then the earlier. */
static void consider(const rig_survey *survey, choice *best, int32_t bone, int rank)
{
    if (rank > best->rank ||
        (rank > 0 && rank == best->rank &&
         survey->bones[bone].branch_skin > survey->bones[best->bone].branch_skin)) {
        *best = (choice){bone, rank};
    }
}

static choice find_middle_joint(const rig_survey *survey, int32_t root, const limb_words *limb,
                                word_set side)
{
    const bone_range range = range_below(survey, root);
    choice best = {FLN_NONE, 0};
    for (uint32_t order = range.first; order < range.end; order++) {
        const int32_t bone = survey->depth_first[order];
        consider(survey, &best, bone, middle_joint_rank(survey, bone, limb, side));
    }
    return best;
}

/* The best bone below `root`, or in the whole rig for FLN_NONE; of equals, the topmost. */
static int32_t find_below(const rig_survey *survey, int32_t root, word_set all, word_set any,
                          word_set none)
{
    const bone_range range = range_below(survey, root);
    choice best = {FLN_NONE, 0};
    for (uint32_t order = range.first; order < range.end; order++) {
        const int32_t bone = survey->depth_first[order];
        if (is_body(survey, bone, all, any) && !(survey->bones[bone].words & none)) {
            consider(survey, &best, bone, deform_rank(survey, bone));
        }
    }
    return best.bone;
}

/* An outfit may bring its own copy of the skeleton, and all limbs must come from one. Returns the
 * lowest bone that has the best left knee, both legs and both arms below it, or FLN_NONE. */
static int32_t find_skeleton(const rig_survey *survey)
{
    const int32_t knee = find_middle_joint(survey, FLN_NONE, &leg_words, WORD(LEFT)).bone;
    enum { MOST_STEPS = 16 };
    int32_t root = knee;
    for (int step = 0; step < MOST_STEPS && root != FLN_NONE; step++) {
        const int usable = survey->has_skin ? RANK_MOVES_SKIN : RANK_CANDIDATE;
        if (find_middle_joint(survey, root, &leg_words, WORD(RIGHT)).rank >= usable &&
            find_middle_joint(survey, root, &arm_words, WORD(LEFT)).rank >= RANK_CANDIDATE &&
            find_middle_joint(survey, root, &arm_words, WORD(RIGHT)).rank >= RANK_CANDIDATE) {
            return root;
        }
        root = survey->rig->parents[root];
    }
    return FLN_NONE;
}

/* The same as find_below, but it looks outside the skeleton if nothing is in it. */
static int32_t find_near(const rig_survey *survey, int32_t skeleton, word_set all, word_set any,
                         word_set none)
{
    const int32_t anywhere = find_below(survey, FLN_NONE, all, any, none);
    const int32_t inside = find_below(survey, skeleton, all, any, none);
    const word_set deform = anywhere == FLN_NONE ? 0 : survey->bones[anywhere].words & WORD(DEFORM);
    return inside != FLN_NONE && (survey->bones[inside].words & deform) == deform ? inside
                                                                                  : anywhere;
}

/* Where only a helper has the joint's name, the bones above the hand or foot are the limb. */
static bool follow_limb_from_end(const rig_survey *survey, int32_t skeleton, const limb_words *limb,
                                 word_set side, int32_t *parts)
{
    const int32_t end = find_below(survey, skeleton, side, limb->end, FINGER_WORDS);
    const int32_t other = find_below(survey, skeleton, side ^ SIDE_WORDS, limb->end, FINGER_WORDS);
    int32_t found[] = {FLN_NONE, FLN_NONE, FLN_NONE};
    if (end != FLN_NONE && other != FLN_NONE && survey_moves_skin(survey, end)) {
        humanoid_split_limb(survey, survey_common_ancestor(survey, end, other), end, found);
    }
    if (found[0] == FLN_NONE) {
        return false;
    }
    memcpy(parts + limb->first_part, found, sizeof found);
    return true;
}

static void find_limb(const rig_survey *survey, int32_t skeleton, const limb_words *limb,
                      word_set side, int32_t *parts)
{
    const choice best = find_middle_joint(survey, skeleton, limb, side);
    const int32_t middle = best.bone;
    const bool is_doubtful = !(best.rank & RANK_PARTS_LIMB);
    if ((is_doubtful && follow_limb_from_end(survey, skeleton, limb, side, parts)) ||
        middle == FLN_NONE) {
        return;
    }
    int32_t end = find_below(survey, middle, 0, limb->end, FINGER_WORDS & ~WORD(FINGER));
    if (end == FLN_NONE) {
        /* An IK rig may keep its feet under the root. */
        end = find_near(survey, skeleton, side, limb->end, FINGER_WORDS);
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

static int32_t find_shoulder(const rig_survey *survey, int32_t skeleton, int32_t upper_arm,
                             word_set side)
{
    const int32_t parent = body_parent(survey, upper_arm);
    if (parent != FLN_NONE && is_body(survey, parent, side, WORD(SHOULDER))) {
        return first_segment(survey, parent);
    }
    return find_near(survey, skeleton, side | WORD(DEFORM), WORD(SHOULDER), 0);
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
static int32_t find_head(const rig_survey *survey, int32_t skeleton, const humanoid *parts)
{
    const int32_t named = find_near(survey, skeleton, 0, WORD(HEAD), SIDE_WORDS);
    const int32_t arm = parts->limbs[SIDE_LEFT][LIMB_UPPER_ARM];
    if (arm == FLN_NONE) {
        return named;
    }
    int32_t highest = FLN_NONE;
    float height = survey->bones[arm].position[1];
    const word_set deform = survey->bones[arm].words & WORD(DEFORM);
    for (int32_t bone = 0; bone < (int32_t)survey->rig->bone_count; bone++) {
        const float lead = survey_in_branch(survey, skeleton, bone) ? SAME_PLACE : 0;
        const float top = survey->bones[bone].position[1] + lead * survey->size;
        if (is_body(survey, bone, deform, WORD(SPINE) | WORD(NECK)) && top > height) {
            highest = bone;
            height = top;
        }
    }
    const bool named_deforms = named != FLN_NONE && (survey->bones[named].words & deform) == deform;
    return named_deforms || highest == FLN_NONE ? named : highest;
}

void humanoid_limbs_from_names(const rig_survey *survey, humanoid *parts)
{
    const int32_t skeleton = find_skeleton(survey);
    for (int index = 0; index < SIDE_COUNT; index++) {
        const word_set side = index == SIDE_LEFT ? WORD(LEFT) : WORD(RIGHT);
        int32_t *limbs = parts->limbs[index];
        find_limb(survey, skeleton, &leg_words, side, limbs);
        find_limb(survey, skeleton, &arm_words, side, limbs);
        if (limbs[LIMB_FOOT] != FLN_NONE) {
            limbs[LIMB_TOES] = find_below(survey, limbs[LIMB_FOOT], 0, WORD(TOE), 0);
        }
        if (limbs[LIMB_UPPER_ARM] != FLN_NONE) {
            limbs[LIMB_SHOULDER] = find_shoulder(survey, skeleton, limbs[LIMB_UPPER_ARM], side);
        }
        if (limbs[LIMB_HAND] != FLN_NONE) {
            find_fingers(survey, limbs[LIMB_HAND], limbs);
        }
    }
    parts->trunk[TRUNK_HEAD] = find_head(survey, skeleton, parts);
}
