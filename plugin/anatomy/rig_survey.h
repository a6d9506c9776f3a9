/* What set-up and retargeting know about an asset's bones: name, place, skin and motion. */
#pragma once

#include "anatomy/bone_words.h"
#include "model/asset.h"
#include "model/transform.h"

/* Joints closer than this share of the character's size count as coincident. */
#define SAME_PLACE 0.005F

typedef struct surveyed_bone {
    vec3 position; /* at rest, in component space */
    word_set words;
    float skin;        /* its share of all vertex weights, rigid meshes included */
    float branch_skin; /* the same with its descendants */
    float reach;       /* the length of the longest run of bones below it */
    word_set words_below;
    bool animated;  /* some clip changes it */
    bool drives;    /* a constraint makes other bones inherit its rotation */
    bool is_driven; /* a constraint poses it; false for IK links that drive others */
    /* A bone's subtree is the `branch_size` items of `depth_first` from index `order`. */
    uint32_t order;
    uint32_t branch_size;
} surveyed_bone;

typedef struct rig_survey {
    const fln_asset *asset;
    const fln_rig *rig;
    surveyed_bone *bones;
    int32_t *depth_first;
    /* The size of the skinned bones' bounding box: a helper may lie far from the body. */
    float size;
    bool has_skin;
    bool has_motion;
} rig_survey;

bool rig_survey_make(const fln_asset *asset, arena *memory, rig_survey *survey, fln_error *error);

/* Whether `bone` is `root` or below it. False if either is FLN_NONE. */
bool survey_in_branch(const rig_survey *survey, int32_t root, int32_t bone);
/* FLN_NONE if the two bones have no common ancestor. */
int32_t survey_common_ancestor(const rig_survey *survey, int32_t a, int32_t b);
float survey_distance(const rig_survey *survey, int32_t a, int32_t b);
/* Whether moving the bone would move anything that is drawn; true for a bare skeleton. */
bool survey_moves_skin(const rig_survey *survey, int32_t bone);

/* The value below which `share` (0 to 1) of the values lie. Sorts them; `count` is at least 1. */
float percentile(float *values, uint32_t count, float share);

/* Whether a track's value changes by more than rounding. */
bool track_varies(const fln_track *track);
