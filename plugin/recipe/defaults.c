#include "recipe/defaults.h"

#include "base/json.h"

#include <string.h>

const parameter note_parameter = {
    .key = "note",
    .kind = KIND_TEXT,
    .help = "Text for people, such as why the settings are as they are. It changes nothing.",
};

void parameter_range(const parameter *row, double *minimum, double *maximum)
{
    const bool open = row->minimum == 0 && row->maximum == 0;
    const bool never_negative = row->kind == KIND_INTEGER || row->kind == KIND_COLOR;
    *minimum = !open ? row->minimum : never_negative ? 0 : -1e9;
    *maximum = !open ? row->maximum : 1e9;
}

bool parameter_takes_frames(const parameter *row)
{
    return row->kind == KIND_TIME && row->unit && strcmp(row->unit, "s") == 0;
}

const choice *parameter_choice(const parameter *row, const char *name)
{
    for (const choice *option = row->choices; name && option && option->name; option++) {
        if (strcmp(option->name, name) == 0) {
            return option;
        }
    }
    return NULL;
}

/* Objects merge, so that setting one key of a preset's object keeps its others. So does a plain
 * number under a curve. */
static json_t *layered(json_t *under, json_t *over)
{
    if (!json_is_object(over) || (!json_is_object(under) && !json_is_number(under))) {
        return json_incref(over);
    }
    if (json_is_number(under) && !json_object_get(over, "curve") &&
        !json_object_get(over, note_parameter.key)) {
        return json_incref(over);
    }
    json_t *merged =
        json_is_number(under) ? json_pack("{sO}", "value", under) : json_deep_copy(under);
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (over, key, value) {
        json_t *old = json_object_get(merged, key);
        if (!(old && json_is_null(value)) &&
            json_object_set_new(merged, key, layered(old, value)) != 0) {
            json_decref(merged);
            return NULL;
        }
    }
    return merged;
}

/* Takes the reference to `under`. */
static json_t *cover(json_t *under, json_t *over)
{
    json_t *merged = under && over ? layered(under, over) : NULL;
    json_decref(under);
    return merged;
}

static json_t *table_defaults(const parameter_group *group)
{
    json_t *defaults = json_object();
    for (size_t i = 0; i <= group->count; i++) {
        const parameter *row = i < group->count ? &group->parameters[i] : &note_parameter;
        json_t *value = row->fallback ? json_from_text(row->fallback) : json_null();
        if (json_object_set_new(defaults, row->key, value) != 0) {
            json_decref(defaults);
            return NULL;
        }
    }
    return defaults;
}

json_t *defaults_filled(const parameter_group *group, const json_t *given)
{
    json_t *values = table_defaults(group);
    for (size_t i = 0; i < group->count; i++) {
        const parameter *row = &group->parameters[i];
        const char *name = json_string_value(json_object_get(given, row->key));
        name = name ? name : json_string_value(json_object_get(values, row->key));
        const choice *chosen = parameter_choice(row, name);
        if (chosen && chosen->defaults) {
            json_t *implied = json_from_text(chosen->defaults);
            values = cover(values, implied);
            json_decref(implied);
        }
    }
    return json_is_object(given) ? cover(values, (json_t *)given) : values;
}

static json_t *list_filled_deeply(const parameter_group *group, const json_t *given)
{
    json_t *list = json_array();
    for (size_t i = 0; i < json_array_size(given); i++) {
        if (json_array_append_new(list, defaults_filled_deeply(group, json_array_get(given, i)))) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

json_t *defaults_filled_deeply(const parameter_group *group, const json_t *given)
{
    json_t *values = defaults_filled(group, given);
    for (size_t i = 0; values && i < group->count; i++) {
        const parameter *row = &group->parameters[i];
        json_t *value = json_object_get(values, row->key);
        if (row->kind == KIND_OBJECT) {
            value = row->list ? list_filled_deeply(row->group, value)
                              : defaults_filled_deeply(row->group, value);
        } else {
            value = row->list && json_is_null(value) ? json_array() : json_incref(value);
        }
        if (json_object_set_new(values, row->key, value) != 0) {
            json_decref(values);
            return NULL;
        }
    }
    return values;
}
