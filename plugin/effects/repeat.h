/* A baked clip, written out as it plays under its particles. */
#pragma once

#include "bake/playback.h"

/* A new clip, named "<name> with particles", of the first `seconds` that `play` plays. */
fln_clip *clip_repeat(const playback *play, double seconds, fln_error *error);
