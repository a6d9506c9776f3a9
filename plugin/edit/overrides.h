/* Per-clip overrides point at the items of lists by index or by name. */
#pragma once

#include "edit/transaction.h"

/* Keeps each override on its item. It is dropped with a removed item, and copied with a copy. */
bool overrides_follow_items(transaction *edit, const char *list, const item_moves *moves);
/* At the end of an edit: each override that picks items by name goes on picking the same ones. */
bool overrides_follow_names(transaction *edit);
