/* Three values of one setting of the selection, baked as drafts and drawn side by side. */
#pragma once

#include "viewer/state/editor.h"

/* Whether a setting with that schema can be varied. */
bool variations_suit(const json_t *schema);
/* Opens the row for a setting, or closes it if it shows that one. */
void variations_toggle(editor *state, const char *key, const json_t *schema);

/* Follows the recipe, and draws as `view` does. Returns whether a bake is running. */
bool variations_update(editor *state, const framing *view);
/* Sets that value. The row then shows the values around it. */
void variations_pick(editor *state, int which);
