/* Measures the place where a baked loop repeats. */
#pragma once

#include "model/timeline/frame_grid.h"
#include "quality/input.h"
#include "quality/penetration_meter.h"

typedef struct seam_measure {
    float value;
    int32_t bone; /* FLN_NONE while the value is 0 */
} seam_measure;

typedef struct seam_inspector {
    const quality_input *input;
    const timeline *baked;
    const frame_grid *grid;
    penetration_meter *meter;
    fln_transform *pose;
    float *own_angles;   /* for each turned bone */
    float (*tips[3])[3]; /* the points of three successive frames */
} seam_inspector;

/* The first four members are set already. False if memory ran out. */
bool seam_inspector_init(seam_inspector *work, arena *memory);

/* The greatest turn between a bone's last key and its first, in degrees, less the turn that its
 * own animation has there. */
seam_measure seam_angle(const seam_inspector *work);

/* The greatest acceleration of a chain's end at the seam, over the greatest inside the loop or, if
 * that is more, the greatest that the animation itself has at the seam. */
seam_measure seam_kick(const seam_inspector *work);
