/* Finds the very settings behind one of Flounce's own bakes, through its mesh clean-up.
 *
 * The clean-up is chaotic, so settings that are only near do not retrace such a shot. This is a
 * pattern search on the measure of turn_misses.h, which ends among the numbers that people type.
 * It changes the two main settings of each garment. All garments take their steps together, so
 * that one simulation is a trial for each of them. */
#pragma once

#include "fitting/parts.h"

/* Sets the `values` of the parts that are animated. */
bool turn_search(part_list *parts, const shot_list *shots, const fln_progress *progress,
                 fln_error *error);
