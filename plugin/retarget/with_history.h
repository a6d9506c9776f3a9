/* Retargets a clip that may have been baked, or onto a character whose file was baked. */
#pragma once

#include "retarget/retarget.h"

/* As retarget_clip. A baked clip is retargeted both as it is and as it was, and the bones that
 * come out differently are the result's baked bones. */
fln_clip *retarget_with_history(const fln_asset *source, const fln_clip *clip,
                                const fln_asset *target, const fln_retarget_desc *desc,
                                const fln_progress *progress, buffer *explanation,
                                fln_error *error);
