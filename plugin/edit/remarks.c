#include "edit/remarks.h"

#include "recipe/comments.h"
#include "recipe/defaults.h"
#include "recipe/pointer.h"

#include <string.h>

json_t *remarks_at(const transaction *edit, const char *pointer)
{
    json_t *node = edit->comments;
    while (node && *pointer) {
        const pointer_step next = pointer_first_step(pointer);
        node = comments_of_member(node, next.name);
        pointer = next.rest;
    }
    return node;
}

bool remarks_follow_items(transaction *edit, const char *list, const item_moves *moves)
{
    json_t *node = remarks_at(edit, list);
    if (!node) {
        return true;
    }
    json_t *members = json_object();
    for (size_t i = 0; i < moves->count; i++) {
        const json_t *item = comments_of_item(node, moves->origins[i]);
        transaction_check(edit, item && json_object_set_new(members,
                                                            arena_format(&edit->memory, "%zu", i),
                                                            json_deep_copy(item)));
    }
    return transaction_check(edit, json_object_set_new(node, COMMENTS_MEMBERS, members));
}

bool remarks_keep_note(transaction *edit, const json_t *old, json_t *value)
{
    json_t *note = json_object_get(old, note_parameter.key);
    return !note || json_object_get(value, note_parameter.key) ||
           transaction_check(edit, json_object_set(value, note_parameter.key, note));
}

/* Adds the notes of `old` and of the objects in it to the holder's, as "key: note". */
static void move_notes(transaction *edit, const char *key, const json_t *old, json_t *holder)
{
    const char *note = json_string_value(json_object_get(old, note_parameter.key));
    if (note) {
        const char *own = json_string_value(json_object_get(holder, note_parameter.key));
        transaction_check(edit, json_object_set_new(holder, note_parameter.key,
                                                    json_sprintf("%s%s%s: %s", own ? own : "",
                                                                 own ? "; " : "", key, note)));
    }
    const json_t *member = NULL;
    json_object_foreach ((json_t *)old, key, member) {
        move_notes(edit, key, member, holder);
    }
}

static void move_comments(transaction *edit, json_t *holder, const char *key, bool keeps_its_line)
{
    json_t *node = comments_of_member(holder, key);
    if (!node) {
        return;
    }
    json_auto_t *kept = json_object();
    const char *const own_places[] = {COMMENTS_BEFORE, COMMENTS_AFTER};
    for (size_t i = 0; keeps_its_line && i < COUNT_OF(own_places); i++) {
        json_t *own = json_object_get(node, own_places[i]);
        transaction_check(edit, own && json_object_set(kept, own_places[i], own));
        json_object_del(node, own_places[i]);
    }
    json_t *moved = keeps_its_line ? comments_part(&kept, COMMENTS_BEFORE, json_array)
                                   : comments_part(&holder, COMMENTS_END, json_array);
    transaction_check(edit,
                      !comments_gather(node, moved) ||
                          json_object_set(json_object_get(holder, COMMENTS_MEMBERS), key, kept));
}

bool remarks_move_out(transaction *edit, const char *pointer, const json_t *old,
                      const json_t *value)
{
    const char *slash = strrchr(pointer, '/');
    const pointer_step last = pointer_first_step(slash);
    const char *above = arena_format(&edit->memory, "%.*s", (int)(slash - pointer), pointer);
    if (above) {
        json_t *holder = pointer_find(edit->json, above);
        if (json_is_object(holder)) {
            move_notes(edit, last.name, old, holder);
        }
        move_comments(edit, remarks_at(edit, above), last.name, value != NULL);
    }
    return transaction_check(edit, 0);
}
