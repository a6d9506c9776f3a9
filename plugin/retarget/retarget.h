/* The `retarget` room makes a clip for one rig from a clip of another. plan.h has the method. */
#pragma once

#include "base/buffer.h"
#include "model/asset.h"

#include <flounce/setup.h>

/* `clip` belongs to `source`. The result has the target's own logic as keys. Appends what was done,
 * and what was left, to `explanation`. */
fln_clip *retarget_clip(const fln_asset *source, const fln_clip *clip, const fln_asset *target,
                        const fln_retarget_desc *desc, const fln_progress *progress,
                        buffer *explanation, fln_error *error);

/* Tells whether the bone map of `desc` changes anything between these two. */
bool retarget_map_overrides(const fln_asset *source, const fln_asset *target,
                            const fln_retarget_desc *desc, bool *overrides, fln_error *error);
