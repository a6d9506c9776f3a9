/* What set-up and retargeting know about each bone of an asset: its name, place, skin and motion.
 */
#pragma once

#include "anatomy/bone_words.h"
#include "model/asset.h"
#include "model/transform.h"

/* Joints nearer than this share of a character's size are in one place. */
#define SAME_PLACE 0.005F

typedef struct surveyed_bone {
    vec3 position; /* at rest, in component space */
    word_set words;
    float skin;        /* its share of all vertex weights, rigid meshes included */
    float branch_skin; /* the same with its descendants */
    float reach;       /* the length of the longest run of bones below it */
    word_set words_below;
    bool animated;  /* some clip changes it */
    bool drives;    /* in the rig's own logic, others inherit its turn */
    bool is_driven; /* that logic poses it; not so the links of an IK that drive others */
    /* Bones in depth-first order: a bone's branch is `branch_size` places from `order`. */
    uint32_t order;
    uint32_t branch_size;
} surveyed_bone;

typedef struct rig_survey {
    const fln_asset *asset;
    const fln_rig *rig;
    surveyed_bone *bones;
    int32_t *depth_first;
    /* The rig's size, but of the bones with skin alone: a helper may lie far from the body. */
    float size;
    bool has_skin;
    bool has_motion;
} rig_survey;

bool rig_survey_make(const fln_asset *asset, arena *memory, rig_survey *survey, fln_error *error);

/* Whether `bone` is `root` or below it. False if either is FLN_NONE. */
bool survey_in_branch(const rig_survey *survey, int32_t root, int32_t bone);
/* FLN_NONE if they have none. */
int32_t survey_common_ancestor(const rig_survey *survey, int32_t a, int32_t b);
float survey_distance(const rig_survey *survey, int32_t a, int32_t b);
/* Whether moving the bone would move anything that is drawn; true for a bare skeleton. */
bool survey_moves_skin(const rig_survey *survey, int32_t bone);

/* The value that `share` of them lie below. Sorts them; `count` is at least 1. */
float percentile(float *values, uint32_t count, float share);

/* Whether a track's value changes by more than rounding. */
bool track_varies(const fln_track *track);
