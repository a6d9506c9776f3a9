/* A chain entry lists its further roots in `more_roots`. Each is text, or an object with a `root`
 * and the settings in which it differs from the entry. Such an object is a variant of the entry. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

#define VARIANTS_KEY "more_roots"

/* False for the keys that only the entry itself can have. */
bool variant_takes(const char *key);

/* Whether the key holds a list of names or objects. */
bool variant_joins(const char *key);

/* The entry as one of its variants changes it: such a list is joined to the entry's,
 * and any other value replaces it. A new reference, or NULL when out of memory. */
json_t *variant_merged(const json_t *entry, const json_t *own);
