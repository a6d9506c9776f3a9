/* Finds out whether a clip is a cycle, and joins its end to its start. */
#pragma once

#include "model/timeline/timeline.h"

/* If the clip is a cycle, or `forced` is set, sets the period of `line` and adds a bridge for the
 * seam. Call it after cuts_find. False if memory ran out. */
bool cycle_find(timeline *line, bool forced, arena *memory);
