/* How a humanoid rests, and where the floor is in the world that it moves in. */
#pragma once

#include "anatomy/humanoid.h"

/* Both rotations take X, Y and Z to its left, up and forward. */
typedef struct stance {
    versor body;
    versor world_axes; /* of the world that it moves in */
    vec3 up;           /* of that world */
    vec3 pivot;        /* between the thighs */
    float leg_length;
    float trunk_length; /* from the pivot to between the arms */
    /* Levels along `up`: the floor's, and that of the ankles when the figure stands on it. */
    float floor_level;
    float ankle_level;
    bool neutral;        /* straight and symmetric, as a T-pose is and a frame of a clip is not */
    bool rests_on_floor; /* if not, the levels are estimates */
    bool stood_up;       /* it rests lying down, and its clip turns it upright */
    const rig_survey *survey;
    const humanoid *parts;
} stance;

stance stance_measure(const rig_survey *survey, const humanoid *parts);

/* Corrects the world's axes and the floor from a clip. A failure sets `memory->failed`. */
void stance_adjust_to_clip(stance *figure, const fln_clip *clip, arena *memory);

/* The feet, or the shins of a figure that has none. */
limb_part stance_ankle_part(const stance *figure);

static inline float *stance_joint(const stance *figure, int side, limb_part part)
{
    return figure->survey->bones[figure->parts->limbs[side][part]].position;
}

static inline float stance_level(const stance *figure, const float point[3])
{
    return point[0] * figure->up[0] + point[1] * figure->up[1] + point[2] * figure->up[2];
}
