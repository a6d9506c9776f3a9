/* Short built-in clips that set-up tries a person's recipe on: a walk into a run, a dance with a
 * bow, and a crouch into sitting. */
#pragma once

#include "model/asset.h"

enum { TEST_MOTION_COUNT = 3 };

/* Makes test motion number `index` for a humanoid. Fails with FLN_ERROR_FORMAT if it cannot be
 * retargeted to this one. */
fln_clip *test_motion_create(const fln_asset *character, uint32_t index, fln_error *error);
