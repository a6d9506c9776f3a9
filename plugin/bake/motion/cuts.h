/* Finds the places where a character jumps instead of moving. */
#pragma once

#include "model/timeline/timeline.h"
#include "recipe/bake_keys.h"

/* Adds a bridge to `line` for each cut that the settings mark, and for each one-frame jump of a
 * bone flagged in `carries`. Leaves room for one more bridge. False if memory ran out. */
bool cuts_find(timeline *line, const bake_settings *settings, const bool *carries, arena *memory);
