/* A looping clip, written out for as long as its particles play. */
#pragma once

#include "model/clip.h"

/* A new clip, named "<name> with particles", that repeats `clip` every `period` for `seconds`. */
fln_clip *clip_repeat(const fln_clip *clip, double period, double seconds, fln_error *error);
