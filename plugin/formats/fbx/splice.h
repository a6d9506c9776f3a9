/* Replaces a stretch of a curve, and leaves its keys and its shape elsewhere as they were. */
#pragma once

#include "formats/fbx/take.h"

/* `old`, with the keys of `inner` in place of its own over the time that `inner` spans. The result
 * rejoins `old` within a frame of each end, if `old` has keys beyond that end or the take
 * continues. `unkeyed` is the value of an `old` with no keys. The result is in `memory`, and has no
 * keys if that fails. */
fbx_curve fbx_splice(arena *memory, const fbx_take *take, const fbx_curve *old, double unkeyed,
                     const fbx_curve *inner);
