/* Draws the bones, chains, colliders and handles in the displayed pose. */
#pragma once

#include "viewer/state/editor.h"

void overlay_draw(const editor *state, draw_list *lines);

/* The collider that has the handles. False if there is none. */
bool overlay_gizmo(const editor *state, gizmo *held);

/* False if nothing that is selected has a place. */
bool overlay_selection_bounds(const editor *state, vec3s *low, vec3s *high);
