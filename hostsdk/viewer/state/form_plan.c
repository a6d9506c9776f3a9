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
        /* What tells the items apart cannot be set for all of them at once. */
        const bool names_item =
            depth == 0 && (strcmp(name, "name") == 0 ||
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

bool form_meets_collider(const editor *state, const char *key, const char *name)
{
    const json_t *list = form_given(state, key);
    bool met = !list;
    for (size_t i = 0; i < json_array_size(list); i++) {
        met |= g_pattern_match_simple(json_string_value(json_array_get(list, i)), name);
    }
    return met;
}

json_t *form_colliders_with(const editor *state, const char *key, const char *name, bool met)
{
    json_auto_t *names = collider_names(state);
    const json_t *old = form_given(state, key);
    /* The order of a list is the order of its collisions, so the old names come first. */
    json_auto_t *order = old ? json_deep_copy(old) : json_array();
    json_array_extend(order, names);
    json_t *list = json_array();
    for (size_t i = 0; i < json_array_size(order); i++) {
        const char *each = json_string_value(json_array_get(order, i));
        const bool wanted = strcmp(each, name) == 0 ? met : form_meets_collider(state, key, each);
        if (wanted && list_find(names, each) >= 0 && list_find(list, each) < 0) {
            json_array_append(list, json_array_get(order, i));
        }
    }
    return list;
}
