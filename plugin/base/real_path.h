/* Resolving paths: links, letter case and relative paths. */
#pragma once

#include "base/memory.h"
#include "platform/files.h"

/* Absolute, with every link followed. NULL if nothing is there, or if `memory` failed. */
char *path_resolve(arena *memory, const char *path);
/* `path`, with each part that does not exist matched without regard to case, as on Windows. Links
 * are not followed. NULL if nothing matches, or if `memory` failed. */
char *path_find_any_case(arena *memory, const char *path);
/* The relative path from the folder of `file`, which need not exist, to the resolved `folder`. It
 * is empty or ends in a slash. NULL if `memory` failed, or if there is no current folder. */
char *path_way_from(arena *memory, const char *file, const char *folder);
/* Whether `path` is inside `folder`, at any depth. Both are resolved paths. */
bool path_is_below(const char *path, const char *folder);
