/* The edits that are the same for every part of a recipe. */
#include "edit/edit.h"

#include "base/json.h"
#include "base/text.h"
#include "edit/changes.h"
#include "edit/overrides.h"
#include "edit/references.h"
#include "recipe/pointer.h"

#include <string.h>

/* Longer than any literal, so that there is no need to try it as JSON. */
static bool starts_as_a_name(const char *text)
{
    const size_t letters = strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
    return letters > strlen("false");
}

static json_t *word_as_text(const char *word, fln_error *error)
{
    if (!utf8_is_valid(word)) {
        fail(error, FLN_ERROR_FORMAT, "the value is not UTF-8");
        return NULL;
    }
    json_t *text = json_string(word);
    if (!text) {
        fail_memory(error);
    }
    return text;
}

/* A value that is not JSON is taken as a string, so a shell user needs only one layer of quotes. */
static json_t *read_edit_value(const fln_recipe *recipe, const char *pointer, const char *text,
                               fln_error *error)
{
    json_t *value = starts_as_a_name(text) ? NULL
                                           : json_read_lenient(recipe->base.context, text,
                                                               strlen(text), "the value", error);
    const bool meant_as_json = *text && strchr("[{\"", *text);
    if (!value && !meant_as_json && error->code != FLN_ERROR_MEMORY) {
        value = word_as_text(text, error);
    }
    if (!value) {
        recipe_blame(recipe, &(recipe_place){pointer}, NULL, error);
        return NULL;
    }
    *error = (fln_error){0};
    return value;
}

fln_recipe *edit_one_value(const fln_recipe *recipe, const char *pointer, const char *value,
                           fln_error *error)
{
    json_auto_t *parsed = value ? read_edit_value(recipe, pointer, value, error) : NULL;
    if (value && !parsed) {
        return NULL;
    }
    transaction edit = transaction_begin(recipe, error);
    return transaction_finish(
        &edit, transaction_set(&edit, pointer, json_is_null(parsed) ? NULL : parsed) &&
                   overrides_follow_names(&edit));
}

static fln_recipe *finish_with_references(transaction *edit, const fln_rig *rig, bool succeeded)
{
    const fln_recipe *source = edit->source;
    fln_error *error = edit->error;
    fln_recipe *edited = transaction_finish(
        edit, succeeded && references_mend_colliders(edit) && references_mend_effects(edit) &&
                  references_mend_links(edit, rig) && overrides_follow_names(edit));
    return references_mend_bone_links(source, edited, rig, error);
}

fln_recipe *edit_change(const fln_recipe *recipe, const fln_rig *rig, const json_t *changes,
                        fln_error *error)
{
    transaction edit = transaction_begin(recipe, error);
    bool done = true;
    const char *pointer = NULL;
    const json_t *value = NULL;
    json_object_foreach ((json_t *)changes, pointer, value) {
        done = done && transaction_set(&edit, pointer, json_is_null(value) ? NULL : value);
    }
    return finish_with_references(&edit, rig, done);
}

bool edit_check_item(const fln_recipe *recipe, const char *list, uint32_t item, fln_error *error)
{
    const size_t count = json_array_size(json_object_get(recipe->json, list));
    return item < count ||
           fail(error, FLN_ERROR_ARGUMENT, "%s: there is no item %u in \"%s\", which has %zu",
                recipe->name, item, list, count);
}

/* Makes the list hold each of its items as many times as `copies` says. */
static bool repeat_items(transaction *edit, const char *list, const uint8_t *copies)
{
    const json_t *old = json_object_get(edit->json, list);
    json_auto_t *items = json_array();
    item_moves moves = {.old_count = json_array_size(old)};
    moves.origins = ARENA_NEW(&edit->memory, size_t, 2 * moves.old_count);
    for (size_t i = 0; transaction_check(edit, 0) && i < moves.old_count; i++) {
        for (int copy = 0; copy < copies[i]; copy++) {
            moves.origins[moves.count++] = i;
            transaction_check(edit, json_array_append(items, json_array_get(old, i)));
        }
    }
    return transaction_set_items(edit, pointer_join(&edit->memory, "", list),
                                 moves.count > 0 ? items : NULL, &moves);
}

/* `copies` is for the items that are named; the others stay. */
static bool repeat_chosen(transaction *edit, const char *list, const uint32_t *items,
                          uint32_t count, uint8_t copies)
{
    const size_t old_count = json_array_size(json_object_get(edit->json, list));
    uint8_t *all = ARENA_NEW(&edit->memory, uint8_t, old_count);
    if (!transaction_check(edit, 0)) {
        return false;
    }
    memset(all, 1, old_count);
    for (uint32_t i = 0; i < count; i++) {
        if (!edit_check_item(edit->source, list, items[i], edit->error)) {
            return false;
        }
        all[items[i]] = copies;
    }
    return count == 0 || repeat_items(edit, list, all);
}

fln_recipe *edit_remove(const fln_recipe *recipe, const fln_rig *rig, const char *list,
                        const uint32_t *items, uint32_t count, fln_error *error)
{
    transaction edit = transaction_begin(recipe, error);
    return finish_with_references(&edit, rig, repeat_chosen(&edit, list, items, count, 0));
}

fln_recipe *edit_duplicate(const fln_recipe *recipe, const char *list, uint32_t item,
                           fln_error *error)
{
    if (strcmp(list, "chains") == 0) {
        fail(error, FLN_ERROR_ARGUMENT,
             "two chains cannot have one root; add a chain on another bone instead");
        return NULL;
    }
    transaction edit = transaction_begin(recipe, error);
    return transaction_finish(&edit, repeat_chosen(&edit, list, &item, 1, 2));
}

fln_recipe *edit_take_setup(const fln_recipe *recipe, const fln_rig *rig, const fln_recipe *setup,
                            fln_error *error)
{
    static const char *const lists[] = {"/chains", "/colliders", "/links"};
    transaction edit = transaction_begin(recipe, error);
    bool done = true;
    for (size_t i = 0; done && i < COUNT_OF(lists); i++) {
        const json_t *items = pointer_find(setup->json, lists[i]);
        const item_moves moves =
            transaction_match_items(&edit, pointer_find(edit.json, lists[i]), items);
        done = transaction_set_items(&edit, lists[i], items, &moves);
    }
    return finish_with_references(&edit, rig, done);
}
