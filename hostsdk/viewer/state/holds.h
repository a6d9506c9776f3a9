/* Holding a chain over some frames of the current clip: still, or by another bone. The keys go in
 * the clip's override, since other clips have other frames. A failure becomes a notice. */
#pragma once

#include "viewer/state/editor.h"

/* Freezes the selected chains from one frame to the other, which may be the earlier. */
void holds_freeze(editor *state, int one_frame, int other_frame);
/* Of the last two selected bones, pins the one that swings to the other. If both swing, the earlier
 * is pinned. */
void holds_pin(editor *state, int one_frame, int other_frame);
