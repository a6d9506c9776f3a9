/* Whether what stands around a character lets its clip be a loop. */
#pragma once

#include "geometry/scenery.h"
#include "model/timeline/timeline.h"

/* False if a prop or partner ends the clip far from where it began, and is not just travelling
 * with the character. `around` may be NULL. A failure sets `memory->failed`. */
bool props_come_round(const scenery *around, const timeline *line, arena *memory);
