/* Keeps comments and notes with what they describe while a transaction changes. */
#pragma once

#include "edit/transaction.h"

/* The node of recipe/comments.h for the value at `pointer`, or NULL if it has none. */
json_t *remarks_at(const transaction *edit, const char *pointer);

/* The comments of a removed item go with it. */
bool remarks_follow_items(transaction *edit, const char *list, const item_moves *moves);

/* Gives an object the note of the one that it replaces, unless it has its own. */
bool remarks_keep_note(transaction *edit, const json_t *old, json_t *value);

/* For after a setting was removed, or replaced by a `value` of another shape. The comments and
 * notes that have lost their place go to the object that holds the setting. */
bool remarks_move_out(transaction *edit, const char *pointer, const json_t *old,
                      const json_t *value);
