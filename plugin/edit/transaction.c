#include "edit/transaction.h"

transaction transaction_begin(const fln_recipe *recipe, fln_error *error)
{
    transaction edit = {
        .source = recipe,
        .json = json_deep_copy(recipe->json),
        .comments = recipe->comments ? json_deep_copy(recipe->comments) : json_object(),
        .origins = json_object(),
        .memory = {.context = recipe->base.context},
        .error = error,
    };
    edit.memory.failed = !edit.json || !edit.comments || !edit.origins;
    return edit;
}

bool transaction_check(transaction *edit, int result)
{
    edit->memory.failed |= result != 0;
    return !edit->memory.failed || fail_memory(edit->error);
}

/* Drops the nodes that hold no comment. */
static void prune_comments(json_t *node)
{
    const char *key = NULL;
    json_t *part = NULL;
    void *next = NULL;
    json_object_foreach_safe (node, next, key, part) {
        prune_comments(part);
        if (json_object_size(part) == 0 && json_array_size(part) == 0) {
            json_object_del(node, key);
        }
    }
}

fln_recipe *transaction_finish(transaction *edit, bool succeeded)
{
    fln_recipe *recipe = NULL;
    if (transaction_check(edit, 0) && succeeded) {
        recipe = recipe_from_json(edit->source->base.context, json_incref(edit->json),
                                  edit->source->name, edit->error);
    }
    if (recipe) {
        prune_comments(edit->comments);
        recipe->comments = json_incref(edit->comments);
    }
    json_decref(edit->json);
    json_decref(edit->comments);
    json_decref(edit->origins);
    arena_free(&edit->memory);
    return recipe;
}

size_t transaction_origin(const transaction *edit, const char *list, size_t index)
{
    const json_t *origins = json_object_get(edit->origins, list);
    const json_t *origin = json_array_get(origins, index);
    return !origins                  ? index
           : json_is_integer(origin) ? (size_t)json_integer_value(origin)
                                     : NEW_ITEM;
}
