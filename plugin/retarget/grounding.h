/* Adjusts a humanoid of other proportions so that it touches the floor when its source does. */
#pragma once

#include "retarget/poser.h"

/* Sets the tilt, the lift and the reaches of the span's corrections. */
bool ground_keys(poser *figure, const key_span *span, const fln_progress *progress,
                 fln_error *error);
