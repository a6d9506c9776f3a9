/* The `anatomy` room tells which bone is which part of a body. This finds the human skeleton in a
 * rig: from its VRM map, else its bone names, else its shape. */
#pragma once

#include "anatomy/rig_survey.h"
#include "model/humanoid.h"

typedef struct found_humanoid {
    humanoid parts;
    const char *evidence; /* such as "bone names"; NULL if the rig is no humanoid */
} found_humanoid;

/* A humanoid that is found has at least hips, and upper and lower arms and legs. */
bool humanoid_find(const rig_survey *survey, found_humanoid *found, fln_error *error);

/* Finds the hips, the spine and the neck from the limbs and the head. False if the four limbs are
 * not all there, or have no trunk. */
bool humanoid_fill_trunk(const rig_survey *survey, humanoid *parts);

/* The hips, or the separate pelvis bone that the legs hang on in MMD and Daz rigs. */
int32_t humanoid_pelvis(const rig_survey *survey, const humanoid *parts);

/* Two ways to find the limbs and, if possible, the head. Each fills in the parts that it finds. */
void humanoid_limbs_from_names(const rig_survey *survey, humanoid *parts);
void humanoid_limbs_from_shape(const rig_survey *survey, humanoid *parts);

/* Writes the upper part, the lower part and the end of the limb that runs from `fork` down to
 * `end`, if it has that many bones. */
void humanoid_split_limb(const rig_survey *survey, int32_t fork, int32_t end, int32_t *parts);
