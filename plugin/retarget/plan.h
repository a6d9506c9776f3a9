/* A plan says how each bone of the target follows the source. Planning by name and planning for
 * humanoids both make one, and one routine turns it into keys.
 *
 * A bone that `turns` takes its source's turn from rest, in component space:
 *     facing * source now * inverse(source at rest) * alignment * target at rest
 * where `alignment` lays the target's resting bone along the source's. */
#pragma once

#include "retarget/bone_map.h"
#include "retarget/matrices.h"
#include "retarget/stance.h"

#include <flounce/setup.h>

/* Of the character's size. An outfit is often fitted by moving its joints a little. */
#define OUTFIT_JOINT_DISTANCE 0.05F

typedef enum placement {
    PLACE_AT_REST,   /* it keeps its own translation */
    PLACE_FROM_REST, /* it adds its source's change of translation, scaled */
    PLACE_AS_SOURCE, /* it goes where its source is, scaled */
    PLACE_AS_ROOT,   /* it travels as far from its resting place as its source does, scaled */
    PLACE_AS_HIPS,   /* the point between the thighs goes where the source's is, scaled */
    PLACE_CARRIED    /* it moves as if it were a child of `carrier` */
} placement;

/* The left and right leg, and then the arms. */
enum { LEG_COUNT = SIDE_COUNT, LIMB_COUNT = 2 * SIDE_COUNT };

/* A limb's upper part, lower part and end. Only the last may be FLN_NONE. */
static inline const int32_t *limb_joints(const humanoid *parts, int limb)
{
    return &parts->limbs[limb % SIDE_COUNT][limb < LEG_COUNT ? LIMB_UPPER_LEG : LIMB_UPPER_ARM];
}

/* The limb that a bone is in or hangs on, or FLN_NONE. */
static inline int limb_of(const rig_survey *survey, const humanoid *parts, int32_t bone)
{
    for (int limb = 0; limb < LIMB_COUNT; limb++) {
        if (survey_in_branch(survey, limb_joints(parts, limb)[0], bone)) {
            return limb;
        }
    }
    return FLN_NONE;
}

/* A group's bones are turned together to meet the floor. A limb has an upper and a lower group. */
enum { GROUP_NONE, GROUP_TRUNK, GROUP_LIMBS, GROUP_COUNT = GROUP_LIMBS + 2 * LIMB_COUNT };

static inline uint8_t limb_group(int limb)
{
    return (uint8_t)(GROUP_LIMBS + 2 * limb);
}

/* A bone's roll is `share` of the twist of `measured` against `against`. */
typedef struct twist_plan {
    float share; /* 0: it is no twist bone */
    int32_t measured;
    int32_t against;
    vec3 limb_axis; /* that the twist is measured about; both axes at rest, in component space */
    vec3 own_axis;  /* that the bone rolls about */
} twist_plan;

typedef struct bone_plan {
    versor alignment;
    int32_t source;   /* FLN_NONE: it stays at rest, unless it `follows` or twists */
    int32_t namesake; /* in the source: the bone of its name, or the one that the bone map gives */
    int32_t twin;     /* in the target: the bone that it is an outfit's copy of */
    bool is_given;    /* the bone map says what it does */
    bool copies;      /* both bones have the same axes, so the keys are taken as they are */
    bool turns;
    bool stretches; /* it takes the change of scale of its source, or of the twin that it follows */
    bool follows;   /* it also turns as if it were a child of `carrier` */
    uint8_t group;
    placement place;
    int32_t carrier;
    twist_plan twist;
} bone_plan;

typedef struct retarget_plan {
    versor facing; /* from the source's space to the target's */
    vec3 shift;    /* added to a position after `scale` and `facing` */
    float scale;
    bool by_name;
    bool keeps_pose;      /* by name, and the target has the source's build */
    uint32_t root_motion; /* an FLN_ROOT_MOTION_ value */
    const rig_survey *source;
    const rig_survey *target;
    const body_map *source_map;
    const body_map *target_map;
    stance source_stance; /* each only if its rig is a humanoid */
    stance target_stance;
    const fln_clip *clip;
    const fln_track **tracks;  /* the clip's, by track_slot */
    bone_plan *bones;          /* one for each target bone */
    const bool *carries_parts; /* for each target bone: it is a body part, or above one */
} retarget_plan;

/* Those of these that take `memory` report a failure through `memory->failed`. */

/* Sets each bone's namesake and twin. */
void retarget_pair_names(retarget_plan *plan, arena *memory);

/* Pairs the namesakes, and finds the scale, the facing and the alignments. */
void retarget_align_by_name(retarget_plan *plan, arena *memory);
/* Call it after that. Whether pairing by name gives a humanoid target exactly the source's pose. */
bool retarget_is_same_body(const retarget_plan *plan);
/* After that: chooses how each paired bone follows. */
void retarget_plan_by_name(retarget_plan *plan, bool same_body, arena *memory);

void retarget_plan_humanoid(retarget_plan *plan);

/* Last: moves copies of the skeleton, IK targets and twist bones that have no source. */
void retarget_plan_helpers(retarget_plan *plan);

fln_clip *retarget_make_keys(const retarget_plan *plan, const char *name,
                             const fln_progress *progress, fln_error *error);

/* The rate at which bones that cannot take their source's keys are sampled. */
static inline double retarget_frame_rate(const retarget_plan *plan)
{
    return plan->clip->fps > 0 ? plan->clip->fps : 60;
}

static inline bool translation_varies(const retarget_plan *plan, int32_t source)
{
    const fln_track *track = plan->tracks[track_slot(source, FLN_CHANNEL_TRANSLATION)];
    return track && track_varies(track);
}
