/* Where a clip starts and ends, and its frame rate, for formats that state only key times. */
#pragma once

#include <flounce/clip.h>

/* Makes the earliest key time 0, changing each track's own `times` in place, and sets the clip's
 * start and duration. Its fps is set if the keys lie on the frames of a usual rate. */
void time_clip_by_keys(fln_clip_desc *clip);
