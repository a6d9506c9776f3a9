#include "viewer/state/form.h"

#include <string.h>

/* A wider range in the schema only rejects absurd values, and is too wide to drag over. */
static const double WIDEST_RANGE = 360;

json_t *form_schema(const host *plugin)
{
    fln_blob *schema = NULL;
    plugin->api->recipe->schema(plugin->context, &schema, NULL);
    return host_take_json(plugin, schema);
}

char *form_label(const char *key)
{
    char *label = g_strdelimit(g_strdup(key), "_", ' ');
    label[0] = g_ascii_toupper(label[0]);
    return label;
}

char *form_step_label(const char *verb, const char *key)
{
    g_autofree char *first_key = g_strndup(key + 1, strcspn(key + 1, "/"));
    g_autofree char *name = form_label(first_key);
    return g_strconcat(verb, " ", name, NULL);
}

bool form_is_list(const json_t *row)
{
    return member_is(row, "type", "array") && !json_object_get(row, "minItems");
}

json_t *form_item(const json_t *row)
{
    return form_is_list(row) ? json_object_get(row, "items") : (json_t *)row;
}

bool form_applies(const json_t *row, const json_t *group, const json_t *object)
{
    const char *when = member_text(row, "x-when");
    if (!when) {
        return true;
    }
    g_auto(GStrv) choices = g_strsplit(when, " ", -1);
    const char *key = NULL;
    json_t *sibling = NULL;
    json_object_foreach (json_object_get(group, "properties"), key, sibling) {
        if (list_find(json_object_get(sibling, "enum"), choices[0]) >= 0) {
            const char *chosen = member_text(object, key);
            return chosen && g_strv_contains((const char *const *)choices, chosen);
        }
    }
    return true;
}

/* That of the number in a vector, or in a setting that may also be a curve. NULL if it has none. */
static const json_t *number_schema(const json_t *row)
{
    if (!row || json_object_get(row, "minimum")) {
        return row;
    }
    const json_t *choices = json_object_get(row, "anyOf");
    for (size_t i = 0; i < json_array_size(choices); i++) {
        if (member_is(json_array_get(choices, i), "type", "number")) {
            return json_array_get(choices, i);
        }
    }
    return number_schema(json_object_get(row, "items"));
}

static double usual_size(const json_t *row, float rig_size)
{
    const json_t *fallback = json_object_get(row, "default");
    const double usual = json_is_array(fallback)
                             ? glms_vec3_max(glms_vec3_abs(vector_from_json(fallback)))
                             : fabs(json_number_value(fallback));
    if (member_is(row, "x-unit", "m")) {
        return fmax(0.25 * rig_size, 2 * usual);
    }
    if (member_is(row, "x-unit", "degrees")) {
        return 180;
    }
    const bool counts = member_is(row, "x-kind", "integer");
    return usual > 0 ? 4 * usual : counts ? 100 : member_text(row, "x-unit") ? 10 : 2;
}

drag_range form_drag_range(const json_t *row, double value, float rig_size)
{
    const json_t *number = number_schema(row);
    drag_range range = {json_number_value(json_object_get(number, "minimum")),
                        json_number_value(json_object_get(number, "maximum"))};
    const double usual = usual_size(row, rig_size);
    const double width = range.maximum - range.minimum;
    const bool is_guard = width > WIDEST_RANGE || width > 10 * usual;
    const double reach = is_guard ? fmax(usual, 1.25 * fabs(value)) : INFINITY;
    range.low = fmax(range.minimum, -reach);
    range.high = fmin(range.maximum, reach);
    range.step = step_for(fmax(range.high - range.low, 1e-9), 3);
    if (member_is(row, "x-kind", "integer")) {
        range.step = fmax(range.step, 1);
    }
    return range;
}

json_t *form_new_item(const json_t *row, const char *bone)
{
    const json_t *shape = form_item(row);
    if (member_is(row, "x-kind", "object")) {
        json_t *object = json_object();
        size_t index = 0;
        json_t *key = NULL;
        json_array_foreach (json_object_get(shape, "required"), index, key) {
            const char *name = json_string_value(key);
            const json_t *member = json_object_get(json_object_get(shape, "properties"), name);
            json_t *value = form_new_item(member, bone);
            json_object_set_new(object, name,
                                form_is_list(member) ? json_pack("[o]", value) : value);
        }
        return object;
    }
    if (member_is(row, "x-kind", "choice")) {
        return json_incref(value_at(shape, "/enum/0"));
    }
    if (member_is(row, "x-kind", "edits")) {
        return json_object();
    }
    if (member_is(row, "x-kind", "vector")) {
        return json_pack("[iii]", 0, 0, 0);
    }
    const char *text = member_is(row, "x-kind", "bone")    ? (bone ? bone : "#0")
                       : member_is(row, "x-kind", "text")  ? "*"
                       : member_is(row, "x-kind", "color") ? "#ffffff"
                                                           : NULL;
    return text ? json_string(text) : json_integer(0);
}

static json_t *selected_in(const editor *state, const json_t *recipe, guint nth, const char *key)
{
    g_autofree char *pointer = selection_pointer(&state->selection, nth, key);
    return value_at(recipe, pointer);
}

json_t *form_value(const editor *state, const char *key)
{
    return selected_in(state, state->document.in_force, 0, key);
}

json_t *form_given(const editor *state, const char *key)
{
    return selected_in(state, state->document.given, 0, key);
}

bool form_is_mixed(const editor *state, const char *key)
{
    const json_t *first = form_value(state, key);
    for (guint nth = 1; first && nth < state->selection.items->len; nth++) {
        if (!json_equal(first, selected_in(state, state->document.in_force, nth, key))) {
            return true;
        }
    }
    return false;
}

bool form_is_overridden(const editor *state)
{
    if (!json_object_get(state->document.given, "clips") ||
        strcmp(state->selection.section, "clips") == 0) {
        return false;
    }
    g_autofree char *pointer = selection_pointer(&state->selection, 0, "");
    fln_blob *blob = NULL;
    state->host->api->recipe->get(state->player.recipe, pointer, &blob, NULL);
    json_auto_t *played = host_take_json(state->host, blob);
    return played && !json_equal(played, form_value(state, ""));
}

char *form_help(const editor *state, const json_t *row, const char *key)
{
    GString *help = g_string_new(member_text(row, "description"));
    const char *chosen = json_string_value(form_value(state, key));
    const json_t *choice =
        chosen ? json_object_get(json_object_get(row, "x-choices"), chosen) : NULL;
    const char *unit = member_text(row, "x-unit");
    if (member_text(choice, "description")) {
        g_string_append_printf(help, "\n%s: %s", chosen, member_text(choice, "description"));
    } else if (json_object_get(row, "default")) {
        g_autofree char *fallback = value_to_text(json_object_get(row, "default"));
        g_string_append_printf(help, "\nDefault: %s %s", fallback, unit ? unit : "");
    }
    if (form_is_mixed(state, key)) {
        g_string_append(help, "\nThe selected items differ here; this is the first one's.");
    }
    g_string_replace(help, "`", "", 0);
    return g_string_free(help, false);
}

char *form_item_name(const json_t *item)
{
    static const char *const keys[] = {"name", "root", "file", "bone", "shape", "type"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        const char *name = member_text(item, keys[i]);
        if (name && *name) {
            return strcmp(keys[i], "file") == 0 ? g_path_get_basename(name) : g_strdup(name);
        }
    }
    const json_t *names =
        json_object_get(item, json_object_get(item, "chains") ? "chains" : "bones");
    const char *first = json_string_value(json_array_get(names, 0));
    return g_strconcat(first ? first : "Item", json_array_size(names) > 1 ? " …" : "", NULL);
}
