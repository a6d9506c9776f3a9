/* Finds the lists in which a recipe refers to its parts by name. */
#pragma once

#include "edit/transaction.h"

typedef struct name_list_place {
    const char *pointer; /* of the list, or of the one name that an override puts into it */
    const char *item; /* of the item that has the list; NULL if an override sets the list alone */
    bool is_single;
    bool is_override;
} name_list_place;

/* `names` is a list also where the place holds one name. It lasts until the transaction changes. */
typedef bool name_list_visitor(transaction *edit, const name_list_place *place, const json_t *names,
                               const void *user);

/* Visits the list `key` of each item of `section`, also where an override sets it. It goes from
 * the last to the first, so that the visitor may change or remove the item. */
bool name_lists_visit(transaction *edit, const char *section, const char *key,
                      name_list_visitor *visit, const void *user);

/* Sets a place that holds one name, or removes it if `names` is empty. More names are refused. */
bool name_lists_set_single(transaction *edit, const name_list_place *place, const json_t *names);
