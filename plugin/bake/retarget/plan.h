/* A plan says how each bone of the target follows the source. Planning by name and planning for
 * humanoids both make one, and one routine turns it into keys.
 *
 * A bone that `turns` takes its source's turn from rest, in component space:
 *     facing * source now * inverse(source at rest) * alignment * target at rest
 * where `alignment` lays the target's resting bone along the source's. */
#pragma once

#include "bake/anatomy/humanoid.h"

typedef enum placement {
    PLACE_AT_REST,   /* it keeps its own translation */
    PLACE_AS_SOURCE, /* it goes where its source is, scaled */
    PLACE_AS_HIPS,   /* the point between the thighs does */
    PLACE_CARRIED    /* it moves as if it were a child of `carrier` */
} placement;

typedef struct bone_plan {
    versor alignment;
    int32_t source; /* FLN_NONE: it stays at rest */
    bool copies;    /* both bones have the same axes, so the keys are taken as they are */
    bool turns;
    placement place;
    int32_t carrier;
} bone_plan;

typedef struct retarget_plan {
    versor facing; /* from the source's space to the target's */
    vec3 shift;    /* added to a position after `scale` and `facing` */
    float scale;
    bool same_proportions;
    bool by_name; /* scale and morph keys are taken too */
    int32_t source_thighs[SIDE_COUNT];
    int32_t target_thighs[SIDE_COUNT];
    const rig_survey *source;
    const rig_survey *target;
    const fln_clip *clip;
    bone_plan *bones; /* 1 a target bone */
} retarget_plan;

/* Returns how many bones it paired. Memory comes from `memory`, whose `failed` is to be checked. */
uint32_t retarget_plan_by_name(retarget_plan *plan, arena *memory);
void retarget_plan_humanoid(retarget_plan *plan, const humanoid *source, const humanoid *target,
                            arena *memory);

fln_clip *retarget_make_keys(const retarget_plan *plan, const char *name,
                             const fln_progress *progress, fln_error *error);

/* The rotation of a matrix that may also scale. */
static inline void rotation_of(const matrix *placed, versor rotation)
{
    fln_transform parts;
    transform_from_matrix(placed->values, &parts);
    glm_vec4_ucopy(parts.rotation, rotation);
}

/* The length of a matrix's axis: how large that bone's unit is. */
static inline float axis_length(const matrix *placed, int axis)
{
    const float *column = placed->columns[axis];
    return sqrtf(column[0] * column[0] + column[1] * column[1] + column[2] * column[2]);
}
