/* What the mouse does in the viewport. Places are in the viewport's pixels. */
#pragma once

#include "viewer/state/editor.h"

typedef enum pointer_button { BUTTON_LEFT = 1, BUTTON_MIDDLE, BUTTON_RIGHT } pointer_button;
enum { HOLDS_SHIFT = 1, HOLDS_CONTROL = 2, HOLDS_ALT = 4 };

void pointer_hover(editor *state, vec2s pixel);
void pointer_press(editor *state, vec2s pixel, pointer_button button, unsigned keys);
void pointer_drag(editor *state, vec2s pixel, unsigned keys);
void pointer_release(editor *state);
/* Ends a drag, and takes back what it did to the recipe. */
void pointer_cancel(editor *state);
