/* Finds the human skeleton in a rig: from its VRM map, else its names, else its shape. */
#pragma once

#include "anatomy/rig_survey.h"
#include "model/humanoid.h"

typedef struct found_humanoid {
    humanoid parts;
    const char *evidence; /* such as "bone names"; NULL if the rig is no humanoid */
} found_humanoid;

/* What is found has hips, and upper and lower arms and legs. */
bool humanoid_find(const rig_survey *survey, found_humanoid *found, fln_error *error);

/* Finds the hips, the spine and the neck from the limbs and the head. False if the four limbs are
 * not all there, or have no trunk. */
bool humanoid_fill_trunk(const rig_survey *survey, humanoid *parts);

/* The hips, or the pelvis of their own that the legs hang on in MMD and Daz rigs. */
int32_t humanoid_pelvis(const rig_survey *survey, const humanoid *parts);

/* The ways to find limbs, and the head where it can be told. Each fills in what it finds. */
void humanoid_limbs_from_names(const rig_survey *survey, humanoid *parts);
void humanoid_limbs_from_shape(const rig_survey *survey, humanoid *parts);

/* Writes the upper part, the lower part and the end of the limb that runs from `fork` down to
 * `end`, if it has that many bones. */
void humanoid_split_limb(const rig_survey *survey, int32_t fork, int32_t end, int32_t *parts);
