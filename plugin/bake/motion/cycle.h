/* Finds out whether a clip is a cycle, and joins its end to its start. */
#pragma once

#include "model/timeline/timeline.h"

/* If the clip is a cycle, or `forced` to be one, gives `line` its period and a bridge for the
 * seam. Comes after cuts_find. False if memory ran out. */
bool cycle_find(timeline *line, bool forced, arena *memory);
