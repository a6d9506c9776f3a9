/* The body that garments hang on: its frame, its landmarks and the zone of each bone.
 *
 * Figure space has x to the left, y up from the ground and z forward. Its unit is the height of a
 * person's head joint, or the longest side of a creature, so lengths in this room need no scale. */
#pragma once

#include "anatomy/humanoid.h"
#include "geometry/float3.h"

typedef enum body_zone {
    ZONE_TRUNK,
    ZONE_HEAD,
    ZONE_ARM,
    ZONE_LEG,
    ZONE_OWN, /* no part of the body: a garment's or a prop's own bone */
    ZONE_COUNT
} body_zone;

typedef struct figure {
    rig_survey survey;
    humanoid parts;
    bool is_person;
    float3 origin; /* these three are in component space */
    float3 forward;
    float unit;
    uint8_t *zones; /* one a bone */
    bool *swings;   /* likewise: it is one of the bones that a garment has already */
    int32_t pelvis; /* of a creature, the rearmost bone of its trunk */
    int32_t head;   /* FLN_NONE if a creature has none */
    /* A person's heights, and the length of a thigh. */
    float hip_y;
    float waist_y;
    float shoulder_y;
    float head_y;
    float thigh;
} figure;

/* Fails if no mesh follows a skeleton. */
bool figure_create(figure *body, const fln_asset *asset, arena *memory, fln_error *error);

float3 figure_from_component(const figure *body, float3 point);
float3 figure_to_component(const figure *body, float3 point);
float3 figure_joint(const figure *body, int32_t bone);

/* The bone that a rigid mesh on `node` follows: the node if it is animated or a joint, or else the
 * nearest such bone above it. */
int32_t figure_holder(const figure *body, int32_t node);

/* Where a person's leg, and the middle of any body, pass through a height. */
float3 figure_leg_at(const figure *body, body_side side, float y);
float3 figure_middle_at(const figure *body, float y);

/* Whether a point is as near to a person's arm bones as the arm's own skin is. */
bool figure_is_on_arm(const figure *body, float3 point);

/* The distance between two points as seen from above. */
static inline float level_distance(float3 a, float3 b)
{
    return length3((a - b) * (float3){1, 0, 1});
}

float3 nearest_on_segment(float3 point, float3 from, float3 to);
