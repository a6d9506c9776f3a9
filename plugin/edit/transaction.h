/* A recipe while it is being edited. changes.h has the functions that change it. */
#pragma once

#include "recipe/recipe.h"

#include <jansson.h>

typedef struct transaction {
    const fln_recipe *source;
    json_t *json;
    json_t *comments;
    json_t *origins; /* for each list that has changed, by pointer: see transaction_origin */
    arena memory;    /* its `failed` also stands for a failure of jansson's */
    fln_error *error;
} transaction;

#define NEW_ITEM SIZE_MAX

/* How a list has changed: for each item, its earlier index or NEW_ITEM. */
typedef struct item_moves {
    size_t old_count;
    size_t count;
    size_t *origins;
} item_moves;

transaction transaction_begin(const fln_recipe *recipe, fln_error *error);
/* Ends the transaction. If `succeeded`, returns it as a checked recipe. */
fln_recipe *transaction_finish(transaction *edit, bool succeeded);
/* Takes the result of one of jansson's functions. False once memory has run out. */
bool transaction_check(transaction *edit, int result);

/* The index that an item of a top-level list, such as "/chains", has in the source, or NEW_ITEM. */
size_t transaction_origin(const transaction *edit, const char *list, size_t index);
