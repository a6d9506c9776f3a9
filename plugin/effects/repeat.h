/* Unrolls a baked loop to the length of a particle cache. */
#pragma once

#include "bake/playback.h"

/* A new clip, named "<name> with particles", of the first `seconds` that `play` plays. */
fln_clip *clip_repeat(const playback *play, double seconds, fln_error *error);
