/* Reading and changing JSON by pointer, such as "/chains/0/damping". Errors give only the cause. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

#include <jansson.h>

enum { MAX_POINTER = 240 };

/* One part of a pointer, and what follows it. */
typedef struct pointer_step {
    char name[MAX_POINTER];
    const char *rest;
} pointer_step;

bool pointer_check(const char *pointer, fln_error *error);
/* `pointer` starts with a slash. */
pointer_step pointer_first_step(const char *pointer);
/* The index that a part's name stands for, or SIZE_MAX. */
size_t pointer_index(const char *name);
/* What a pointer calls an item: its `name`, or else its `root`. NULL if it has neither. */
const char *pointer_item_name(const json_t *item);
/* Whether a part picks items by a name or a pattern: it is no index, "-" or "*". */
bool pointer_is_name(const char *name);
/* Whether such a part, or "*", picks the item. */
bool pointer_selects(const char *name, const json_t *item);
/* The member or the first item that a part's name stands for, or NULL. */
json_t *pointer_child(const json_t *parent, const char *name);
/* `pointer` with `key` appended. NULL if `pointer` is NULL, or if `memory` failed. */
char *pointer_join(arena *memory, const char *pointer, const char *key);

/* A borrowed reference, or NULL. */
json_t *pointer_get(json_t *root, const char *pointer, fln_error *error);
/* The same for a pointer that has been checked, where a missing value is no error. */
json_t *pointer_find(json_t *root, const char *pointer);

/* In a list, "-" appends, "*" is every item, and a name or pattern those that it picks. A NULL
 * value removes. Missing objects on the way are made; a missing list is first copied from
 * `in_force`, the same tree with its defaults. */
bool pointer_set(json_t *root, const json_t *in_force, const char *pointer, const json_t *value,
                 fln_error *error);
