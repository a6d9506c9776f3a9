/* Finds the very settings behind one of Flounce's own bakes, through its mesh clean-up.
 *
 * The clean-up is chaotic, so settings that are only near do not retrace such a shot. This is a
 * pattern search on the measure of turn_misses.h, which ends among the numbers that people type.
 * It changes the two main settings of each garment, and if that is not enough scans the others. All
 * garments take their steps together, so that one simulation is a trial for each of them. */
#pragma once

#include "fitting/parts.h"

/* Bakes the parts' `values`, and says whether they give the shots. */
typedef struct turn_judge {
    bool (*is_retraced)(void *data, fln_error *error);
    void *data;
} turn_judge;

/* Sets the `values` of the parts that are animated. The judge has seen the last ones. */
bool turn_search(part_list *parts, const shot_list *shots, const turn_judge *judge,
                 const fln_progress *progress, fln_error *error);
