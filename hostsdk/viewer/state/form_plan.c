#include "viewer/state/form_plan.h"

#include <string.h>

typedef struct planner {
    const editor *state;
    GHashTable *open;
    GArray *lines;
} planner;

static void clear_line(void *data)
{
    form_line *line = data;
    g_free(line->key);
    g_free(line->label);
}

static json_t *collider_names(const editor *state)
{
    json_t *names = json_array();
    size_t index = 0;
    json_t *collider = NULL;
    json_array_foreach (value_at(state->document.given, "/colliders"), index, collider) {
        const char *name = member_text(collider, "name");
        if (name && list_find(names, name) < 0) {
            json_array_append_new(names, json_string(name));
        }
    }
    return names;
}

static void plan_line(planner *plan, form_line line);

static void plan_members(planner *plan, const json_t *group, const char *key, int depth)
{
    const json_t *object = form_value(plan->state, key);
    const bool is_shared = plan->state->selection.items->len > 1;
    const char *name = NULL;
    json_t *row = NULL;
    json_object_foreach (json_object_get(group, "properties"), name, row) {
        const bool required = list_find(json_object_get(group, "required"), name) >= 0;
        /* Keys that identify an item cannot be set on several items at once. */
        const bool names_item =
            depth == 0 && (strcmp(name, "name") == 0 || strcmp(name, "note") == 0 ||
                           (member_is(row, "x-kind", "bone") && (required || form_is_list(row))));
        if (form_applies(row, group, object) && !(is_shared && names_item)) {
            plan_line(plan, (form_line){.key = g_strconcat(key, "/", name, NULL),
                                        .label = form_label(name),
                                        .row = row,
                                        .depth = depth,
                                        .is_required = required});
        }
    }
}

static void plan_colliders(planner *plan, const form_line *list)
{
    json_auto_t *names = collider_names(plan->state);
    for (size_t i = 0; i < json_array_size(names); i++) {
        const form_line line = {LINE_COLLIDER, g_strdup(list->key),
                                g_strdup(json_string_value(json_array_get(names, i))), list->row,
                                list->depth + 1};
        g_array_append_val(plan->lines, line);
    }
}

static void plan_items(planner *plan, const form_line *list)
{
    for (size_t i = 0; i < json_array_size(form_value(plan->state, list->key)); i++) {
        plan_line(plan, (form_line){.key = g_strdup_printf("%s/%zu", list->key, i),
                                    .label = g_strdup_printf("%zu", i + 1),
                                    .row = list->row,
                                    .depth = list->depth + 1,
                                    .is_item = true});
    }
}

static void plan_line(planner *plan, form_line line)
{
    line.kind = form_is_list(line.row) && !line.is_item   ? LINE_LIST
                : member_is(line.row, "x-kind", "object") ? LINE_GROUP
                                                          : LINE_VALUE;
    line.is_open = g_hash_table_contains(plan->open, line.key);
    g_array_append_val(plan->lines, line);
    if (line.is_open && line.kind == LINE_GROUP) {
        plan_members(plan, form_item(line.row), line.key, line.depth + 1);
    } else if (line.is_open && line.kind == LINE_LIST && strcmp(line.key, "/colliders") == 0) {
        plan_colliders(plan, &line);
    } else if (line.is_open && line.kind == LINE_LIST) {
        plan_items(plan, &line);
    }
}

GArray *form_plan(const editor *state, const json_t *schema, GHashTable *open)
{
    planner plan = {state, open, g_array_new(false, false, sizeof(form_line))};
    g_array_set_clear_func(plan.lines, clear_line);
    const json_t *section =
        json_object_get(json_object_get(schema, "properties"), state->selection.section);
    if (section && form_is_list(section) == (state->selection.items->len > 0)) {
        plan_members(&plan, form_item(section), "", 0);
    }
    return plan.lines;
}

bool form_plans_equal(const GArray *first, const GArray *second)
{
    bool equal = first->len == second->len;
    for (guint i = 0; equal && i < first->len; i++) {
        const form_line *a = &g_array_index(first, form_line, i);
        const form_line *b = &g_array_index(second, form_line, i);
        equal = a->row == b->row && a->is_open == b->is_open && strcmp(a->key, b->key) == 0 &&
                strcmp(a->label, b->label) == 0;
    }
    return equal;
}

static bool lists_collider(const json_t *list, const char *name)
{
    bool found = false;
    for (size_t i = 0; i < json_array_size(list); i++) {
        found |= g_pattern_match_simple(json_string_value(json_array_get(list, i)), name);
    }
    return found;
}

static bool is_effect(const editor *state)
{
    return selection_first(&state->selection, "effects") >= 0;
}

bool form_meets_collider(const editor *state, const char *name)
{
    const json_t *list = form_given(state, "/colliders");
    const bool meets_all = is_effect(state) ? json_array_size(list) == 0 : !json_is_array(list);
    return (meets_all || lists_collider(list, name)) &&
           !lists_collider(form_given(state, "/ignore_colliders"), name) &&
           !json_is_false(form_given(state, "/collide"));
}

/* The list with `name` in it or out of it. The order of a list is that of its collisions, so the
 * other entries keep theirs, and a pattern that has to go is written out in its place. */
static json_t *list_with(const editor *state, const json_t *old, const char *name, bool is_listed)
{
    json_auto_t *names = collider_names(state);
    json_t *list = json_array();
    for (size_t i = 0; i < json_array_size(old); i++) {
        const char *entry = json_string_value(json_array_get(old, i));
        const bool stays = is_listed || !g_pattern_match_simple(entry, name);
        if (stays) {
            json_array_append(list, json_array_get(old, i));
        }
        for (size_t k = 0; !stays && k < json_array_size(names); k++) {
            const char *other = json_string_value(json_array_get(names, k));
            if (g_pattern_match_simple(entry, other) && strcmp(other, name) != 0) {
                json_array_append(list, json_array_get(names, k));
            }
        }
    }
    if (is_listed && !lists_collider(list, name)) {
        json_array_append_new(list, json_string(name));
    }
    return list;
}

static json_t *null_if_empty(json_t *list)
{
    if (json_array_size(list) > 0) {
        return list;
    }
    json_decref(list);
    return json_null();
}

json_t *form_meeting_settings(const editor *state, const char *name, bool met)
{
    const json_t *listed = form_given(state, "/colliders");
    if (is_effect(state)) {
        json_auto_t *all = json_pack("[s]", "*");
        const bool meets_none = json_is_false(form_given(state, "/collide"));
        const json_t *old = meets_none ? NULL : json_array_size(listed) > 0 ? listed : all;
        json_t *list = null_if_empty(list_with(state, old, name, met));
        return json_pack("{so so}", "colliders", list, "collide",
                         json_is_null(list) ? json_false() : json_null());
    }
    /* A chain with no list gets none, so that it meets the colliders that are added later. */
    const bool has_list = json_is_array(listed);
    const bool is_ignored = !met && (!has_list || list_find(listed, "*") >= 0);
    json_t *ignored = list_with(state, form_given(state, "/ignore_colliders"), name, is_ignored);
    json_t *list = has_list ? list_with(state, listed, name, met || is_ignored) : json_null();
    return json_pack("{so so}", "colliders", list, "ignore_colliders", null_if_empty(ignored));
}
