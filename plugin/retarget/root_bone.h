/* The bones that carry a body, and its travel. */
#pragma once

#include "anatomy/rig_survey.h"

/* The first fork on the way down the largest branch; FLN_NONE if the rig has none. */
int32_t find_creature_hips(const rig_survey *survey);

/* The bone at floor level, an ancestor of the hips, that a game takes root motion from; or
 * FLN_NONE. With `in_clip`, any animated node there counts. */
int32_t find_root_bone(const rig_survey *survey, int32_t hips, bool in_clip);
