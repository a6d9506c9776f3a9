/* Makes a clip for one rig from a clip of another. */
#pragma once

#include "base/buffer.h"
#include "model/asset.h"

#include <flounce/setup.h>

/* `clip` belongs to `source`. Appends what was done, and what was left, to `explanation`. */
fln_clip *retarget_clip(const fln_asset *source, const fln_clip *clip, const fln_asset *target,
                        const fln_retarget_desc *desc, const fln_progress *progress,
                        buffer *explanation, fln_error *error);
