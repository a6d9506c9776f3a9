#include "edit/name_lists.h"

#include "base/json.h"
#include "edit/changes.h"
#include "recipe/pointer.h"
#include "recipe/variants.h"

#include <string.h>

typedef struct search {
    transaction *edit;
    const char *section;
    const char *key;
    name_list_visitor *visit;
    const void *user;
} search;

/* How far down a value lies: /section/item/key/name. */
enum { AT_SECTION = 1, AT_ITEM, AT_LIST, AT_NAME };

static bool visit_value(const search *work, name_list_place place, int depth, const json_t *value)
{
    transaction *edit = work->edit;
    if (!transaction_check(edit, !place.pointer)) {
        return false;
    }
    if (depth == AT_SECTION) {
        bool done = true;
        for (size_t i = json_array_size(value); done && i-- > 0;) {
            name_list_place item = place;
            item.pointer = arena_format(&edit->memory, "%s/%zu", place.pointer, i);
            done = visit_value(work, item, AT_ITEM, json_array_get(value, i));
        }
        return done;
    }
    if (depth == AT_ITEM) {
        name_list_place variants = place;
        variants.pointer = pointer_join(&edit->memory, place.pointer, VARIANTS_KEY);
        if (!visit_value(work, variants, AT_SECTION, json_object_get(value, VARIANTS_KEY))) {
            return false;
        }
        place.item = place.pointer;
        place.pointer = pointer_join(&edit->memory, place.item, work->key);
        return visit_value(work, place, AT_LIST, json_object_get(value, work->key));
    }
    if (depth == AT_NAME && json_is_string(value)) {
        json_auto_t *names = json_pack("[O]", value);
        place.is_single = true;
        return transaction_check(edit, !names) && work->visit(edit, &place, names, work->user);
    }
    return !json_is_array(value) || work->visit(edit, &place, value, work->user);
}

/* 0 if the pointer leads elsewhere. */
static int depth_of(const search *work, const char *pointer)
{
    int depth = 0;
    while (*pointer == '/') {
        const pointer_step next = pointer_first_step(pointer);
        depth++;
        if ((depth == AT_SECTION && strcmp(next.name, work->section) != 0) ||
            (depth == AT_LIST && strcmp(next.name, work->key) != 0) || depth > AT_NAME) {
            return 0;
        }
        pointer = next.rest;
    }
    return depth;
}

static bool visit_override(const search *work, size_t index, json_t *override)
{
    transaction *edit = work->edit;
    const char *pointer = arena_format(&edit->memory, "/clips/%zu/set", index);
    json_auto_t *set = json_deep_copy(json_object_get(override, "set"));
    bool done = transaction_check(edit, !set && json_object_get(override, "set"));
    const char *key = NULL;
    const json_t *value = NULL;
    json_object_foreach (set, key, value) {
        const int depth = depth_of(work, key);
        const name_list_place place = {pointer_join(&edit->memory, pointer, key),
                                       .is_override = true};
        done = done && (depth == 0 || visit_value(work, place, depth, value));
    }
    return done;
}

bool name_lists_visit(transaction *edit, const char *section, const char *key,
                      name_list_visitor *visit, const void *user)
{
    const search work = {edit, section, key, visit, user};
    const json_t *overrides = json_object_get(edit->json, "clips");
    bool done = true;
    for (size_t i = json_array_size(overrides); done && i-- > 0;) {
        done = visit_override(&work, i, json_array_get(overrides, i));
    }
    const name_list_place place = {pointer_join(&edit->memory, "", section)};
    return done && visit_value(&work, place, AT_SECTION, json_object_get(edit->json, section));
}

bool name_lists_set_single(transaction *edit, const name_list_place *place, const json_t *names)
{
    return json_array_size(names) <= 1
               ? transaction_set(edit, place->pointer, json_array_get(names, 0))
               : recipe_fail(edit->source, &(recipe_place){place->pointer}, NULL, edit->error,
                             "after this edit the pattern would miss a name; have the override set "
                             "the whole list first");
}
