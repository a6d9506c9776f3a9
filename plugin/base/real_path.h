/* Where a path really leads. */
#pragma once

#include "base/memory.h"

/* Absolute, with every link followed. NULL if nothing is there, or if `memory` failed. */
char *path_resolve(arena *memory, const char *path);
/* `path` with each part that is not there as spelled matched in any case, as on Windows. Links are
 * not followed. NULL likewise. */
char *path_find_any_case(arena *memory, const char *path);
/* The relative path from the folder that holds `file`, or will, to the resolved `folder`. It is
 * empty or ends in a slash. NULL if `memory` failed, or if there is no current folder. */
char *path_way_from(arena *memory, const char *file, const char *folder);
/* Whether `path` is inside `folder`, at any depth. Both are resolved paths. */
bool path_is_below(const char *path, const char *folder);
/* False for a folder, a device or a pipe. */
bool path_is_file(const char *path);
/* False if either is missing. */
bool path_is_same_file(const char *first, const char *second);
bool path_is_link(const char *path);

/* Calls `visit` with the name of each entry, in no order. A folder that cannot be read has none. */
void folder_visit(const char *folder, void (*visit)(void *user, const char *name), void *user);
