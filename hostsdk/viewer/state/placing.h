/* Props and partners in the viewport. The picture has their meshes; this has where they stand. */
#pragma once

#include "viewer/state/editor.h"

/* Whether the selection is of props or of partners. */
bool placing_is_selected(const editor *state);

/* The handles of the one that is selected, at its file's origin. They move it and turn it. */
bool placing_gizmo(const editor *state, gizmo *held);
