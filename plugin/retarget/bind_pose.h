/* Many files use a frame of some clip as their rest pose. The bind pose is the one that the
 * character was modelled in, and so the one to compare between rigs. */
#pragma once

#include "retarget/stance.h"

/* If the humanoid's rest is not neutral and its bind pose is, makes `survey` that of a rig which
 * rests in the bind pose and lives in `memory`. A failure sets `memory->failed`. */
void survey_take_bind_pose(rig_survey *survey, const humanoid *parts, arena *memory);
