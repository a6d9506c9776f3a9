/* Many exporters put the bind pose on a clip's first frame, ahead of the motion. */
#pragma once

#include "model/clip.h"

/* `frame` is the length of the clip's frames, in seconds. */
bool clip_starts_with_bind_frame(const fln_clip *clip, double frame);
