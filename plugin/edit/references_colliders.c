#include "edit/references.h"

#include "base/text.h"
#include "edit/changes.h"
#include "edit/name_lists.h"
#include "recipe/pointer.h"
#include "recipe/prop_list.h"

#include <string.h>

typedef enum list_kind { MET_BY_CHAIN, IGNORED_BY_CHAIN, MET_BY_EFFECT } list_kind;

typedef struct mending {
    size_t count;
    /* Of the transaction's colliders, and then its props and partners; "" for none. */
    const char **names;
    const char **old_names; /* NULL for a new one */
    size_t source_count;
    const char **source_names; /* likewise, before the edit */
    list_kind kind;
} mending;

static const char *const named_lists[] = {"/colliders", "/props", "/partners"};

static size_t count_named(const json_t *recipe)
{
    size_t count = 0;
    for (size_t list = 0; list < COUNT_OF(named_lists); list++) {
        count += json_array_size(json_object_get(recipe, named_lists[list] + 1));
    }
    return count;
}

/* A copy, since the edit goes on. NULL if memory runs out. */
static const char *name_of(transaction *edit, const json_t *item)
{
    const prop_settings given = {.file = json_string_value(json_object_get(item, "file")),
                                 .name = json_string_value(json_object_get(item, "name"))};
    return given.file ? arena_string(&edit->memory, prop_name_of(&given).text)
                      : arena_string(&edit->memory, given.name ? given.name : "");
}

static void add_names(transaction *edit, const char *list, mending *work)
{
    const json_t *old = json_object_get(edit->source->json, list + 1);
    const json_t *items = json_object_get(edit->json, list + 1);
    const char **old_names = work->source_names + work->source_count;
    for (size_t i = 0; i < json_array_size(old); i++) {
        work->source_names[work->source_count++] = name_of(edit, json_array_get(old, i));
    }
    for (size_t i = 0; i < json_array_size(items); i++) {
        const size_t origin = transaction_origin(edit, list, i);
        work->old_names[work->count] = origin < json_array_size(old) ? old_names[origin] : NULL;
        work->names[work->count++] = name_of(edit, json_array_get(items, i));
    }
}

static bool any_matches(const json_t *patterns, const char *name)
{
    bool found = false;
    for (size_t i = 0; !found && i < json_array_size(patterns); i++) {
        const char *pattern = json_string_value(json_array_get(patterns, i));
        found = pattern && text_matches(pattern, name);
    }
    return found;
}

/* An entry that matched nothing before is kept: it is new, or for an override's colliders. */
static bool entry_stays(const mending *work, const char *entry)
{
    for (size_t i = 0; i < work->count; i++) {
        if (text_matches(entry, work->names[i]) &&
            (!work->old_names[i] || text_matches(entry, work->old_names[i]))) {
            return true;
        }
    }
    for (size_t i = 0; i < work->source_count; i++) {
        if (text_matches(entry, work->source_names[i])) {
            return false;
        }
    }
    return true;
}

/* Appends the new names of the colliders that the entry matched, and that `kept` does not. */
static bool append_renamed(transaction *edit, const mending *work, const char *entry,
                           const json_t *kept, json_t *mended)
{
    for (size_t i = 0; i < work->count; i++) {
        const char *name = work->names[i];
        if (!work->old_names[i] || !text_matches(entry, work->old_names[i]) ||
            any_matches(kept, name) || any_matches(mended, name)) {
            continue;
        }
        if (!*name) {
            return fail(edit->error, FLN_ERROR_RECIPE,
                        "a chain or an effect lists \"%s\", so that collider needs a name",
                        work->old_names[i]);
        }
        transaction_check(edit, json_array_append_new(mended, json_string(name)));
    }
    return transaction_check(edit, 0);
}

/* An effect with an empty list would meet every collider, so it has to stop colliding. It goes on
 * in the clips for which an override gives it another list. */
static bool stop_colliding(transaction *edit, const name_list_place *place)
{
    arena *memory = &edit->memory;
    const int stem = (int)(strlen(place->pointer) - strlen("colliders"));
    const char *collide = arena_format(memory, "%.*scollide", stem, place->pointer);
    if (!transaction_check(edit, 0) || json_is_false(pointer_find(edit->json, collide))) {
        return !memory->failed;
    }
    const json_t *overrides = place->is_override ? NULL : json_object_get(edit->json, "clips");
    for (size_t i = 0; i < json_array_size(overrides); i++) {
        json_t *set = json_object_get(json_array_get(overrides, i), "set");
        const bool has_list = json_array_size(json_object_get(set, place->pointer)) > 0 ||
                              json_array_size(json_object_get(set, "/effects/*/colliders")) > 0;
        transaction_check(edit, has_list && !json_object_get(set, collide) &&
                                    json_object_set(set, collide, json_true()));
    }
    return transaction_set(edit, collide, json_false());
}

static bool store_list(transaction *edit, const name_list_place *place, list_kind kind,
                       const json_t *names)
{
    if (place->is_single) {
        return name_lists_set_single(edit, place, names);
    }
    if (json_array_size(names) > 0 || kind == MET_BY_CHAIN) {
        return transaction_set(edit, place->pointer, names);
    }
    return transaction_set(edit, place->pointer, place->is_override ? names : NULL) &&
           (kind != MET_BY_EFFECT || stop_colliding(edit, place));
}

static bool mend_list(transaction *edit, const name_list_place *place, const json_t *names,
                      const void *user)
{
    const mending *work = user;
    json_auto_t *kept = json_array();
    json_auto_t *mended = json_array();
    for (size_t i = 0; i < json_array_size(names); i++) {
        json_t *entry = json_array_get(names, i);
        if (!json_is_string(entry) || entry_stays(work, json_string_value(entry))) {
            transaction_check(edit, json_array_append(kept, entry));
        }
    }
    bool done = transaction_check(edit, !mended);
    for (size_t i = 0, next_kept = 0; done && i < json_array_size(names); i++) {
        json_t *entry = json_array_get(names, i);
        if (entry == json_array_get(kept, next_kept)) {
            next_kept++;
            transaction_check(edit, json_array_append(mended, entry));
        }
        done = !json_is_string(entry) ||
               append_renamed(edit, work, json_string_value(entry), kept, mended);
    }
    return done && (json_equal(mended, names) || store_list(edit, place, work->kind, mended));
}

bool references_mend_colliders(transaction *edit)
{
    static const char *const lists[][2] = {
        [MET_BY_CHAIN] = {"chains", "colliders"},
        [IGNORED_BY_CHAIN] = {"chains", "ignore_colliders"},
        [MET_BY_EFFECT] = {"effects", "colliders"},
    };
    const size_t count = count_named(edit->json);
    mending work = {.names = ARENA_NEW(&edit->memory, const char *, count),
                    .old_names = ARENA_NEW(&edit->memory, const char *, count),
                    .source_names =
                        ARENA_NEW(&edit->memory, const char *, count_named(edit->source->json))};
    for (size_t list = 0; !edit->memory.failed && list < COUNT_OF(named_lists); list++) {
        add_names(edit, named_lists[list], &work);
    }
    bool done = transaction_check(edit, 0);
    bool changed = work.count != work.source_count;
    for (size_t i = 0; done && i < work.count; i++) {
        changed |= !work.old_names[i] || strcmp(work.old_names[i], work.names[i]) != 0;
    }
    for (size_t kind = 0; done && changed && kind < COUNT_OF(lists); kind++) {
        work.kind = (list_kind)kind;
        done = name_lists_visit(edit, lists[kind][0], lists[kind][1], mend_list, &work);
    }
    return done;
}
