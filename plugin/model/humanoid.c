#include "model/humanoid.h"

#include <stdio.h>

static const char *const trunk_names[TRUNK_PART_COUNT] = {"hips",       "spine", "chest",
                                                          "upperChest", "neck",  "head"};
static const char *const limb_names[LIMB_FINGERS] = {"UpperLeg", "LowerLeg", "Foot",     "Toes",
                                                     "Shoulder", "UpperArm", "LowerArm", "Hand"};
static const char *const finger_names[FINGER_COUNT] = {"Thumb", "Index", "Middle", "Ring",
                                                       "Little"};
static const char *const joint_names[FINGER_JOINTS] = {"Proximal", "Intermediate", "Distal"};
static const char *const thumb_joint_names[FINGER_JOINTS] = {"Metacarpal", "Proximal", "Distal"};

part_name humanoid_part_name(int index, bool is_vrm_0)
{
    part_name name = {0};
    const int limb = index - TRUNK_PART_COUNT;
    const char *side = limb < LIMB_PART_COUNT ? "left" : "right";
    const int joint = limb % LIMB_PART_COUNT - LIMB_FINGERS;
    if (limb < 0) {
        (void)snprintf(name.text, sizeof name.text, "%s", trunk_names[index]);
    } else if (joint < 0) {
        (void)snprintf(name.text, sizeof name.text, "%s%s", side, limb_names[joint + LIMB_FINGERS]);
    } else {
        const bool is_renamed = joint < FINGER_JOINTS && !is_vrm_0;
        (void)snprintf(name.text, sizeof name.text, "%s%s%s", side,
                       finger_names[joint / FINGER_JOINTS],
                       (is_renamed ? thumb_joint_names : joint_names)[joint % FINGER_JOINTS]);
    }
    return name;
}
