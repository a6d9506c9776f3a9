/* Finds the places where a character jumps instead of moving. */
#pragma once

#include "model/timeline/timeline.h"
#include "recipe/bake_keys.h"

/* Gives `line` a bridge for each cut that the settings mark, and for each lone jump of a bone that
 * `carries` a chain. Leaves room for one more bridge. False if memory ran out. */
bool cuts_find(timeline *line, const bake_settings *settings, const bool *carries, arena *memory);
