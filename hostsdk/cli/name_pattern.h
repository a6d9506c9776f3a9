/* Shell patterns for one file name, the same on every system. */
#pragma once

#include <stdbool.h>

/* `*`, `?`, `[a-z]` and `[!a-z]`, with ASCII letters in any case. Only a dot matches a leading dot.
 * With `has_list`, the pattern may end in @(a|b). */
bool name_matches(const char *pattern, const char *name, bool has_list);
