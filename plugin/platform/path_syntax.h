/* How each system spells a path. Paths that come from this room have slashes, on Windows too. */
#pragma once

#include <stddef.h>

#if defined(_WIN32)
#define PATH_SEPARATORS "/\\"
#else
#define PATH_SEPARATORS "/"
#endif

/* The length of what makes `path` absolute: "/", or on Windows also "C:/" or "//server/share/". It
 * is 0 for a relative path. */
size_t path_root_length(const char *path);
