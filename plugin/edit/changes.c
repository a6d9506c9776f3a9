#include "edit/changes.h"

#include "base/json.h"
#include "edit/overrides.h"
#include "edit/remarks.h"
#include "recipe/pointer.h"

#include <string.h>

static bool record_origins(transaction *edit, const char *list, const item_moves *moves)
{
    json_t *origins = json_array();
    for (size_t i = 0; i < moves->count; i++) {
        const size_t origin = moves->origins[i] == NEW_ITEM
                                  ? NEW_ITEM
                                  : transaction_origin(edit, list, moves->origins[i]);
        transaction_check(edit,
                          json_array_append_new(origins, origin == NEW_ITEM
                                                             ? json_null()
                                                             : json_integer((json_int_t)origin)));
    }
    return transaction_check(edit, json_object_set_new(edit->origins, list, origins));
}

static bool follow_moves(transaction *edit, const char *list, const item_moves *moves)
{
    bool moved = moves->count != moves->old_count;
    for (size_t i = 0; i < moves->count; i++) {
        moved |= moves->origins[i] != i;
    }
    return !moved ||
           (record_origins(edit, list, moves) && remarks_follow_items(edit, list, moves) &&
            overrides_follow_items(edit, list, moves));
}

/* The value that identifies an item in its list, or NULL if only its index does. */
static const json_t *identity_of(const json_t *item)
{
    static const char *const keys[] = {"root", "name", "bone", "chains", "type"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (json_object_get(item, keys[i])) {
            return json_object_get(item, keys[i]);
        }
    }
    return json_is_string(item) ? item : NULL;
}

/* The list in `places` for the item's identity; NULL if it has none. */
static json_t *places_like(transaction *edit, json_t *places, const json_t *item)
{
    if (!identity_of(item)) {
        return NULL;
    }
    SCRATCH_BUFFER(key, edit->memory.context);
    json_write(&key, identity_of(item), JSON_COMPACT);
    if (transaction_check(edit, key.failed) && !json_object_get(places, key.data)) {
        transaction_check(edit, json_object_set_new(places, key.data, json_array()));
    }
    return edit->memory.failed ? NULL : json_object_get(places, key.data);
}

static item_moves new_moves(transaction *edit, size_t old_count, size_t count)
{
    size_t *origins = ARENA_NEW(&edit->memory, size_t, count);
    return (item_moves){old_count, origins ? count : 0, origins};
}

item_moves transaction_match_items(transaction *edit, const json_t *old_items, const json_t *items)
{
    const item_moves moves = new_moves(edit, json_array_size(old_items), json_array_size(items));
    json_auto_t *places = json_object();
    transaction_check(edit, !places);
    for (size_t i = moves.old_count; i-- > 0;) {
        json_t *list = places_like(edit, places, json_array_get(old_items, i));
        transaction_check(edit, list && json_array_append_new(list, json_integer((json_int_t)i)));
    }
    for (size_t i = 0; i < moves.count; i++) {
        json_t *list = places_like(edit, places, json_array_get(items, i));
        const size_t left = json_array_size(list);
        moves.origins[i] =
            left ? (size_t)json_integer_value(json_array_get(list, left - 1)) : NEW_ITEM;
        json_array_remove(list, left - 1);
    }
    return moves;
}

/* A new item at the index of a missing one is taken to be that item, edited. */
static void match_the_rest_by_place(transaction *edit, const item_moves *moves)
{
    bool *is_taken = ARENA_NEW(&edit->memory, bool, moves->old_count);
    for (size_t i = 0; is_taken && i < moves->count; i++) {
        if (moves->origins[i] != NEW_ITEM) {
            is_taken[moves->origins[i]] = true;
        }
    }
    for (size_t i = 0; is_taken && i < moves->count && i < moves->old_count; i++) {
        moves->origins[i] = moves->origins[i] == NEW_ITEM && !is_taken[i] ? i : moves->origins[i];
    }
}

static bool follow_value(transaction *edit, const char *pointer, const json_t *old, json_t *value);

static bool follow_items(transaction *edit, const char *list, const json_t *old,
                         const json_t *items, const item_moves *moves)
{
    bool done = transaction_check(edit, 0) && follow_moves(edit, list, moves);
    for (size_t i = 0; done && i < moves->count; i++) {
        done = follow_value(edit, arena_format(&edit->memory, "%s/%zu", list, i),
                            json_array_get(old, moves->origins[i]), json_array_get(items, i));
    }
    return done && (json_is_array(items) || remarks_move_out(edit, list, old, items));
}

/* Call it after `value`, which is in the transaction, has replaced `old`. Either may be NULL. */
static bool follow_value(transaction *edit, const char *pointer, const json_t *old, json_t *value)
{
    if (!transaction_check(edit, 0) || !old) {
        return !edit->memory.failed;
    }
    if (json_is_array(old)) {
        const item_moves moves = transaction_match_items(edit, old, value);
        match_the_rest_by_place(edit, &moves);
        return follow_items(edit, pointer, old, value, &moves);
    }
    if (!json_is_object(old) || !json_is_object(value)) {
        return remarks_move_out(edit, pointer, old, value);
    }
    bool done = remarks_keep_note(edit, old, value);
    const char *key = NULL;
    const json_t *member = NULL;
    json_object_foreach ((json_t *)old, key, member) {
        done = done && follow_value(edit, pointer_join(&edit->memory, pointer, key), member,
                                    json_object_get(value, key));
    }
    return done;
}

bool transaction_set_items(transaction *edit, const char *list, const json_t *items,
                           const item_moves *moves)
{
    if (!transaction_check(edit, 0)) {
        return false;
    }
    json_auto_t *old = json_incref(pointer_find(edit->json, list));
    return recipe_apply_edit(edit->source, edit->json, list, items, edit->error) &&
           follow_items(edit, list, old, pointer_find(edit->json, list), moves);
}

/* Call it after an item was appended to a list, or the one at `index` was removed. */
static bool follow_length(transaction *edit, const char *list, size_t old_count, size_t count,
                          size_t index)
{
    const item_moves moves = new_moves(edit, old_count, count);
    for (size_t i = 0; i < moves.count; i++) {
        moves.origins[i] = i >= old_count ? NEW_ITEM : i + (count < old_count && i >= index);
    }
    return transaction_check(edit, 0) && follow_moves(edit, list, &moves);
}

/* Goes down from `holder`, to which the first `length` characters of the pointer lead. */
static bool set_below(transaction *edit, json_t *holder, const char *pointer, size_t length,
                      const json_t *value)
{
    const pointer_step next = pointer_first_step(pointer + length);
    const char *place = arena_format(&edit->memory, "%.*s", (int)length, pointer);
    if (!transaction_check(edit, 0)) {
        return false;
    }
    const bool is_named = pointer_is_name(next.name) && pointer_child(holder, next.name);
    if (json_is_array(holder) && (is_named || strcmp(next.name, "*") == 0)) {
        bool done = true;
        for (size_t i = json_array_size(holder); done && i-- > 0;) {
            done = !pointer_selects(next.name, json_array_get(holder, i)) ||
                   transaction_set(
                       edit, arena_format(&edit->memory, "%s/%zu%s", place, i, next.rest), value);
        }
        return done;
    }
    json_auto_t *old = json_incref(pointer_child(holder, next.name));
    if (*next.rest && (json_is_object(old) || json_is_array(old))) {
        return set_below(edit, old, pointer, (size_t)(next.rest - pointer), value);
    }
    const size_t old_count = json_array_size(holder);
    if (!recipe_apply_edit(edit->source, edit->json, pointer, value, edit->error)) {
        return false;
    }
    if (json_array_size(holder) != old_count) {
        return follow_length(edit, place, old_count, json_array_size(holder),
                             pointer_index(next.name));
    }
    json_t *now = pointer_child(holder, next.name);
    if (!old && json_is_array(now)) {
        return follow_length(edit, pointer_join(&edit->memory, place, next.name), 0,
                             json_array_size(now), 0);
    }
    return *next.rest || follow_value(edit, pointer, old, now);
}

bool transaction_set(transaction *edit, const char *pointer, const json_t *value)
{
    if (!transaction_check(edit, !pointer)) {
        return false;
    }
    return pointer_check(*pointer ? pointer : "whole", edit->error)
               ? set_below(edit, edit->json, pointer, 0, value)
               : recipe_blame(edit->source, &(recipe_place){pointer}, NULL, edit->error);
}

bool transaction_set_new(transaction *edit, const char *pointer, json_t *value)
{
    const bool done = transaction_check(edit, !value) && transaction_set(edit, pointer, value);
    json_decref(value);
    return done;
}
