/* The meaning of the words in a bone's name: English, Japanese and common tools' conventions. */
#pragma once

#include <stdint.h>

typedef enum bone_word {
    WORD_NEUTRAL, /* has no meaning, but lets "tailbase" be split into two words */
    WORD_LEFT,
    WORD_RIGHT,
    WORD_UPPER,
    WORD_LOWER,
    WORD_END,
    WORD_DEFORM,
    WORD_HELPER,
    WORD_TWIST, /* these three are helpers too */
    WORD_IK,
    WORD_POLE,
    WORD_RIGID,
    WORD_ORNAMENT, /* may be rigid, or may dangle */

    WORD_HIPS,
    WORD_SPINE,
    WORD_NECK,
    WORD_HEAD,
    WORD_FACE,
    WORD_SHOULDER,
    WORD_ARM,
    WORD_ELBOW,
    WORD_HAND,
    WORD_LEG,
    WORD_THIGH,
    WORD_KNEE,
    WORD_FOOT,
    WORD_TOE,
    WORD_WING,
    WORD_FINGER,
    WORD_THUMB,
    WORD_INDEX,
    WORD_MIDDLE,
    WORD_RING,
    WORD_LITTLE,

    WORD_HAIR,
    WORD_PONYTAIL,
    WORD_EAR,
    WORD_TAIL,
    WORD_SKIRT,
    WORD_CAPE,
    WORD_SLEEVE,
    WORD_RIBBON,
    WORD_BUST,
    WORD_ROPE,
    WORD_FEELER,
    WORD_PHYSICS /* marked for simulation, without saying what it is */
} bone_word;

typedef uint64_t word_set;

#define WORD(name) ((word_set)1 << WORD_##name)
#define WORD_RANGE(first, last) (2 * WORD(last) - WORD(first))

#define SIDE_WORDS WORD_RANGE(LEFT, RIGHT)
#define BODY_WORDS WORD_RANGE(HIPS, LITTLE)
/* "Middle", "ring" and "little" have other meanings, so they are fingers only on a hand. */
#define LIMB_WORDS WORD_RANGE(SHOULDER, INDEX)
#define FINGER_WORDS WORD_RANGE(FINGER, LITTLE)
#define SWING_WORDS WORD_RANGE(HAIR, PHYSICS)

word_set bone_words_read(const char *name);

/* The name without its namespace: "Hips" for "mixamorig:Hips" or "Armature|Hips". */
const char *bone_base_name(const char *name);
