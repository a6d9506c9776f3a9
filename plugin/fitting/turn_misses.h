/* A measure of how far a simulation is from the shots that the mesh clean-up hardly touches.
 *
 * The clean-up multiplies each bone's local rotation by a correction that is smooth in time. So the
 * turn from a simulation with the right settings to a cleaned shot is smooth, however large it is,
 * and its high differences in time all but vanish. Wrong settings leave the simulation's own quick
 * motion in them. */
#pragma once

#include "fitting/parts.h"

typedef struct turn_meter {
    const part_list *parts;
    const shot_list *shots;
    marker_set markers; /* those of all parts, one part after another */
    float *wanted;      /* their turns in the shots */
} turn_meter;

bool turn_meter_init(turn_meter *meter, const part_list *parts, const shot_list *shots,
                     arena *memory, fln_error *error);

/* Simulates the whole recipe with `values`, one for each part, or with NULL takes the chains as
 * they are without any swing. Writes for each part the sum over its markers of the mean logarithm
 * of the differences of that `order`. So the bones and frames with the smoothest correction count
 * most. */
bool turn_meter_measure(const turn_meter *meter, const dial_values *values, uint32_t order,
                        progress_tracker *tracker, double *costs, fln_error *error);
