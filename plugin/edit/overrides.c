#include "edit/overrides.h"

#include "base/text.h"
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
    const item_moves *moves; /* NULL while names are followed, and not numbers */
    size_t *first_places;    /* for each old item, its first new index or NEW_ITEM */
    size_t *next_places;     /* for each new item, the next with the same origin or NEW_ITEM */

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

static size_t count_called(const json_t *items, const char *name)
{
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(items); i++) {
        count += pointer_selects(name, json_array_get(items, i));
    }
    return count;
}

/* `step` holds the name or pattern in `key`. It stays for the items that it still picks, and each
 * that it has lost to a new name gets a key of its own. */
static bool put_renamed(renumbering *work, const char *key, const pointer_step *step,
                        const json_t *value)
{
    transaction *edit = work->edit;
    const json_t *old = pointer_find(edit->source->json, work->list);
    const json_t *items = pointer_find(edit->json, work->list);
    if (!pointer_child(old, step->name) || pointer_child(items, step->name)) {
        if (!put(work, key, key, value)) {
            return false;
        }
    }
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i);
        const json_t *before = json_array_get(old, transaction_origin(edit, work->list, i));
        if (!pointer_selects(step->name, before) || pointer_selects(step->name, item)) {
            continue;
        }
        const char *name = pointer_item_name(item);
        const bool is_own = name && pointer_is_name(name) && !text_is_pattern(name) &&
                            count_called(items, name) == 1;
        const char *start = is_own ? pointer_join(&edit->memory, work->list, name)
                                   : arena_format(&edit->memory, "%s/%zu", work->list, i);
        if (!put(work, key, start ? arena_format(&edit->memory, "%s%s", start, step->rest) : NULL,
                 value)) {
            return false;
        }
    }
    return true;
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
    const size_t room = json_object_size(old) + (work->moves ? work->moves->count : 0);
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
        const bool is_numbered = work->moves && pointer_index(step.name) != SIZE_MAX;
        const bool is_named = !work->moves && *step.name && pointer_is_name(step.name);
        done = done && (is_numbered ? put_renumbered(work, key, &step, value)
                        : is_named  ? put_renamed(work, key, &step, value)
                                    : put(work, key, key, value));
    }
    return done &&
           transaction_check(edit, json_object_set(override, "set", set) ||
                                       (node && json_object_set(node, COMMENTS_MEMBERS, comments)));
}

static bool renumber_all(renumbering *work)
{
    transaction *edit = work->edit;
    const json_t *overrides = json_object_get(edit->json, "clips");
    bool done = true;
    for (size_t i = 0; done && i < json_array_size(overrides); i++) {
        json_t *override = json_array_get(overrides, i);
        work->pointer = arena_format(&edit->memory, "/clips/%zu/set", i);
        done = transaction_check(edit, 0) &&
               (!json_is_object(json_object_get(override, "set")) || renumber(work, override));
    }
    return done;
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
    return renumber_all(&work);
}

bool overrides_follow_names(transaction *edit)
{
    bool done = true;
    const char *key = NULL;
    const json_t *old = NULL;
    json_object_foreach (edit->source->json, key, old) {
        if (done && json_is_array(old) && strcmp(key, "clips") != 0 &&
            !json_equal(old, json_object_get(edit->json, key))) {
            renumbering work = {edit, pointer_join(&edit->memory, "", key)};
            done = renumber_all(&work);
        }
    }
    return done;
}
