/* Strict JSON from a file, whose path may be of any length. */
#pragma once

#include <jansson.h>

/* NULL if it is no regular file, or no JSON. `flags` are jansson's. */
json_t *json_file_read(const char *path, size_t flags);
