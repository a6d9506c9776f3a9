/* Changes a transaction's values. Each change also moves what belongs to the changed values: their
 * comments, their notes, and the per-clip overrides that point at them. */
#pragma once

#include "edit/transaction.h"

/* As pointer_set. A NULL pointer counts as out of memory. */
bool transaction_set(transaction *edit, const char *pointer, const json_t *value);
/* The same, taking the reference to `value`; NULL counts as out of memory. */
bool transaction_set_new(transaction *edit, const char *pointer, json_t *value);

/* Puts `items` in place of a list, or removes the list if that is NULL. */
bool transaction_set_items(transaction *edit, const char *list, const json_t *items,
                           const item_moves *moves);
/* Finds each item in the old list by its root, name or bone. */
item_moves transaction_match_items(transaction *edit, const json_t *old_items, const json_t *items);
