/* The parts of a human skeleton, as VRM has them, and which bone plays each. */
#pragma once

#include <flounce/core.h>

#include <stdbool.h>

enum { FINGER_COUNT = 5, FINGER_JOINTS = 3 };

/* The parts that each side has. Fingers run from the thumb, and each from its base. */
typedef enum limb_part {
    LIMB_UPPER_LEG,
    LIMB_LOWER_LEG,
    LIMB_FOOT,
    LIMB_TOES,
    LIMB_SHOULDER,
    LIMB_UPPER_ARM,
    LIMB_LOWER_ARM,
    LIMB_HAND,
    LIMB_FINGERS,
    LIMB_PART_COUNT = LIMB_FINGERS + FINGER_COUNT * FINGER_JOINTS
} limb_part;

typedef enum trunk_part {
    TRUNK_HIPS,
    TRUNK_SPINE,
    TRUNK_CHEST,
    TRUNK_UPPER_CHEST,
    TRUNK_NECK,
    TRUNK_HEAD,
    TRUNK_PART_COUNT
} trunk_part;

typedef enum body_side { SIDE_LEFT, SIDE_RIGHT, SIDE_COUNT } body_side;

/* A part that the rig lacks is FLN_NONE. */
typedef struct humanoid {
    int32_t trunk[TRUNK_PART_COUNT];
    int32_t limbs[SIDE_COUNT][LIMB_PART_COUNT];
} humanoid;

/* All parts in one row: the trunk's, then the left side's, then the right's. */
enum { HUMANOID_PART_COUNT = TRUNK_PART_COUNT + SIDE_COUNT * LIMB_PART_COUNT };

static inline int32_t *humanoid_part(humanoid *parts, int index)
{
    const int limb = index - TRUNK_PART_COUNT;
    return limb < 0 ? &parts->trunk[index]
                    : &parts->limbs[limb / LIMB_PART_COUNT][limb % LIMB_PART_COUNT];
}

typedef struct part_name {
    char text[32];
} part_name;

/* As VRM 1.0 calls it, such as "leftUpperLeg"; or as VRM 0.x does, whose thumbs differ. */
part_name humanoid_part_name(int index, bool is_vrm_0);

static inline void humanoid_clear(humanoid *parts)
{
    for (int part = 0; part < TRUNK_PART_COUNT; part++) {
        parts->trunk[part] = FLN_NONE;
    }
    for (int part = 0; part < LIMB_PART_COUNT; part++) {
        parts->limbs[SIDE_LEFT][part] = FLN_NONE;
        parts->limbs[SIDE_RIGHT][part] = FLN_NONE;
    }
}
