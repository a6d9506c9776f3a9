/* Retargets a clip, unless it was keyed on the controls of the target's own logic. */
#pragma once

#include "retarget/retarget.h"

/* As retarget_clip. A VMD clip is not retargeted to an MMD model: as in MMD, its keys bind to the
 * model's bones and morphs by name, and drive the model's IK. */
fln_clip *retarget_with_logic(const fln_asset *source, const fln_clip *clip,
                              const fln_asset *target, const fln_retarget_desc *desc,
                              const fln_progress *progress, buffer *explanation, fln_error *error);
