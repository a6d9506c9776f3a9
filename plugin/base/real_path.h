/* Where a path really leads. */
#pragma once

#include "base/memory.h"

/* Absolute, with every link followed. NULL if nothing is there, or if `memory` failed. */
char *path_resolve(arena *memory, const char *path);
/* The same for `relative` below `folder`, with each part matched in any case, as on Windows. */
char *path_resolve_any_case(arena *memory, const char *folder, const char *relative);
/* Whether `path` is inside `folder`, at any depth. Both are resolved paths. */
bool path_is_below(const char *path, const char *folder);
/* False for a folder, a device or a pipe. */
bool path_is_file(const char *path);
/* False if either is missing. */
bool path_is_same_file(const char *first, const char *second);
