/* Reading and changing JSON by pointer, such as "/chains/0/damping". Errors give only the cause. */
#pragma once

#include "base/error.h"

#include <jansson.h>

/* A borrowed reference, or NULL. */
json_t *pointer_get(json_t *root, const char *pointer, fln_error *error);

/* In a list, "-" appends and "*" is every item. A NULL value removes. Missing objects on the way
 * are made; a missing list is first copied from `in_force`, the same tree with its defaults. */
bool pointer_set(json_t *root, const json_t *in_force, const char *pointer, const json_t *value,
                 fln_error *error);
