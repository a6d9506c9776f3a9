/* The editor's work on each frame of the window. */
#pragma once

#include "viewer/state/editor.h"

/* Moves time on, and brings the picture and the draw list up to date. Returns whether it should be
 * called again even if nothing else happens. */
bool editor_update(editor *state, double elapsed);

/* Shows the whole character, or if `selected` what is selected. */
void editor_frame(editor *state, bool selected);
