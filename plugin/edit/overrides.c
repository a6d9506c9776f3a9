#include "edit/overrides.h"

#include "edit/remarks.h"
#include "recipe/comments.h"
#include "recipe/pointer.h"

#include <string.h>

/* The items that an override has itself removed so far, which shifts its later indices. */
typedef struct gaps {
    size_t count;
    size_t *items; /* in rising order */
} gaps;

static void add_gap(gaps *removed, size_t item)
{
    size_t place = removed->count++;
    for (; place > 0 && removed->items[place - 1] > item; place--) {
        removed->items[place] = removed->items[place - 1];
    }
    removed->items[place] = item;
}

static size_t item_at(const gaps *removed, size_t index)
{
    for (size_t i = 0; i < removed->count && removed->items[i] <= index; i++) {
        index++;
    }
    return index;
}

static size_t index_of_item(const gaps *removed, size_t item)
{
    size_t before = 0;
    while (before < removed->count && removed->items[before] < item) {
        before++;
    }
    return item - before;
}

typedef struct renumbering {
    transaction *edit;
    const char *list;
    const item_moves *moves;
    size_t *first_places; /* for each old item, its first new index or NEW_ITEM */
    size_t *next_places;  /* for each new item, the next with the same origin or NEW_ITEM */

    /* These two belong to the current override. */
    const char *pointer;
    const json_t *old_comments;
    json_t *set;
    json_t *comments;
    gaps old_gaps;
    gaps new_gaps;
} renumbering;

static bool put(const renumbering *work, const char *old_key, const char *key, const json_t *value)
{
    transaction *edit = work->edit;
    if (key && json_object_get(work->set, key)) {
        return recipe_fail(edit->source, &(recipe_place){work->pointer}, NULL, edit->error,
                           "after this edit two of its settings would be \"%s\"; split it into "
                           "two overrides first",
                           key);
    }
    const json_t *comments = comments_of_member(work->old_comments, old_key);
    return transaction_check(
        edit, json_object_set_new(work->set, key, json_deep_copy(value)) ||
                  (comments && json_object_set_new(work->comments, key, json_deep_copy(comments))));
}

/* `step` holds the index in `key`. Past the list's end lie the items that overrides append. */
static bool put_renumbered(renumbering *work, const char *key, const pointer_step *step,
                           const json_t *value)
{
    const item_moves *moves = work->moves;
    const size_t item = item_at(&work->old_gaps, pointer_index(step->name));
    const bool removes = json_is_null(value) && !*step->rest;
    size_t place =
        item < moves->old_count ? work->first_places[item] : item - moves->old_count + moves->count;
    bool done = true;
    while (done && place != NEW_ITEM) {
        done = put(work, key,
                   arena_format(&work->edit->memory, "%s/%zu%s", work->list,
                                index_of_item(&work->new_gaps, place), step->rest),
                   value);
        if (removes) {
            add_gap(&work->new_gaps, place);
        }
        place = place < moves->count ? work->next_places[place] : NEW_ITEM;
    }
    if (removes) {
        add_gap(&work->old_gaps, item);
    }
    return done;
}

/* What follows `start` in the pointer, or NULL if the pointer does not go through it. */
static const char *below(const char *pointer, const char *start)
{
    const size_t length = strlen(start);
    const bool passes = strncmp(pointer, start, length) == 0 && strchr("/", pointer[length]);
    return passes ? pointer + length : NULL;
}

static bool renumber(renumbering *work, json_t *override)
{
    transaction *edit = work->edit;
    const json_t *old = json_object_get(override, "set");
    SCRATCH_ARENA(scratch, edit->memory.context);
    json_auto_t *set = json_object();
    json_auto_t *comments = json_object();
    json_t *node = remarks_at(edit, work->pointer);
    work->old_comments = node;
    work->set = set;
    work->comments = comments;
    const size_t room = json_object_size(old) + work->moves->count;
    work->old_gaps = (gaps){0, arena_reserve(&scratch, room, sizeof(size_t))};
    work->new_gaps = (gaps){0, arena_reserve(&scratch, room, sizeof(size_t))};
    bool done = transaction_check(edit, scratch.failed || !set || !comments);
    bool has_own_list = false;
    const char *key = NULL;
    const json_t *value = NULL;
    json_object_foreach ((json_t *)old, key, value) {
        has_own_list |= below(work->list, key) != NULL;
        const char *rest = has_own_list ? NULL : below(key, work->list);
        const pointer_step step = pointer_first_step(rest ? rest : "/");
        done = done &&
               (pointer_index(step.name) == SIZE_MAX ? put(work, key, key, value)
                                                     : put_renumbered(work, key, &step, value));
    }
    return done &&
           transaction_check(edit, json_object_set(override, "set", set) ||
                                       (node && json_object_set(node, COMMENTS_MEMBERS, comments)));
}

bool overrides_follow_items(transaction *edit, const char *list, const item_moves *moves)
{
    const json_t *overrides = json_object_get(edit->json, "clips");
    if (json_array_size(overrides) == 0 || below(list, "/clips")) {
        return true;
    }
    renumbering work = {edit, list, moves, ARENA_NEW(&edit->memory, size_t, moves->old_count),
                        ARENA_NEW(&edit->memory, size_t, moves->count)};
    if (!transaction_check(edit, 0)) {
        return false;
    }
    for (size_t item = 0; item < moves->old_count; item++) {
        work.first_places[item] = NEW_ITEM;
    }
    for (size_t place = moves->count; place-- > 0;) {
        const size_t origin = moves->origins[place];
        work.next_places[place] = origin == NEW_ITEM ? NEW_ITEM : work.first_places[origin];
        if (origin != NEW_ITEM) {
            work.first_places[origin] = place;
        }
    }
    bool done = true;
    for (size_t i = 0; done && i < json_array_size(overrides); i++) {
        json_t *override = json_array_get(overrides, i);
        work.pointer = arena_format(&edit->memory, "/clips/%zu/set", i);
        done = transaction_check(edit, 0) &&
               (!json_is_object(json_object_get(override, "set")) || renumber(&work, override));
    }
    return done;
}
