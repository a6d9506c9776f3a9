#include "recipe/decode.h"

#include "base/srgb.h"
#include "base/text.h"
#include "recipe/defaults.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct decoder {
    const fln_recipe *recipe;
    arena *memory;
    fln_error *error;
    char path[sizeof(((fln_error *)NULL)->path)];
} decoder;

typedef LIST_OF(void) any_list;

#define REFUSE(state, ...)                                                                         \
    recipe_fail((state)->recipe, &(recipe_place){(state)->path}, NULL, (state)->error, __VA_ARGS__)

/* Both return the length to go back to. */
static size_t enter_key(decoder *state, const char *key)
{
    const size_t length = strlen(state->path);
    snprintf(state->path + length, sizeof state->path - length, "/%s", key);
    return length;
}

static size_t enter_index(decoder *state, size_t index)
{
    const size_t length = strlen(state->path);
    snprintf(state->path + length, sizeof state->path - length, "/%zu", index);
    return length;
}

static bool refuse_type(decoder *state, const json_t *value, const char *expected)
{
    if (json_is_string(value)) {
        return REFUSE(state, "expected %s, not the text \"%.60s\"", expected,
                      json_string_value(value));
    }
    if (json_is_number(value)) {
        return REFUSE(state, "expected %s, not %g", expected, json_number_value(value));
    }
    if (json_is_array(value)) {
        return REFUSE(state, "expected %s, not a list of %zu", expected, json_array_size(value));
    }
    return REFUSE(state, "expected %s, not %s", expected,
                  json_is_object(value)  ? "an object"
                  : json_is_true(value)  ? "true"
                  : json_is_false(value) ? "false"
                                         : "null");
}

static bool read_between(decoder *state, const json_t *value, double minimum, double maximum,
                         double *number)
{
    if (!json_is_number(value)) {
        return refuse_type(state, value, "a number");
    }
    *number = json_number_value(value);
    return (*number >= minimum && *number <= maximum) ||
           REFUSE(state, "%.10g is out of range; it must be from %.10g to %.10g", *number, minimum,
                  maximum);
}

static bool read_number(decoder *state, const parameter *row, const json_t *value, double *number)
{
    double minimum = 0;
    double maximum = 0;
    parameter_range(row, &minimum, &maximum);
    return read_between(state, value, minimum, maximum, number);
}

static bool read_float(decoder *state, const parameter *row, const json_t *value, float *target)
{
    double number = 0;
    const bool read = read_number(state, row, value, &number);
    *target = read ? (float)number : 0;
    return read;
}

static bool read_integer(decoder *state, const parameter *row, const json_t *value,
                         uint32_t *target)
{
    double number = 0;
    if (!read_number(state, row, value, &number)) {
        return false;
    }
    *target = (uint32_t)number;
    return number == floor(number) || refuse_type(state, value, "a whole number");
}

static bool read_floats(decoder *state, const parameter *row, const json_t *values, float *target)
{
    for (size_t i = 0; i < json_array_size(values); i++) {
        const size_t length = enter_index(state, i);
        if (!read_float(state, row, json_array_get(values, i), &target[i])) {
            return false;
        }
        state->path[length] = '\0';
    }
    return true;
}

static bool read_color(decoder *state, const parameter *row, const json_t *value, float color[4])
{
    color[3] = 1;
    if (json_array_size(value) == 3 || json_array_size(value) == 4) {
        return read_floats(state, row, value, color);
    }
    const char *text = json_string_value(value);
    const size_t digits = text && *text == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    if ((digits != 6 && digits != 8) || text[1 + digits] != '\0') {
        return refuse_type(state, value, "a colour, as \"#rrggbb\" or [red, green, blue]");
    }
    const unsigned long bits = strtoul(text + 1, NULL, 16);
    for (size_t i = 0; i < digits / 2; i++) {
        const double share = (double)(bits >> (4 * digits - 8 * (i + 1)) & 0xFF) / 255;
        color[i] = i < 3 ? linear_from_srgb(share) : (float)share;
    }
    return true;
}

static bool read_text(decoder *state, const json_t *value, const char **target)
{
    *target = arena_string(state->memory, json_string_value(value));
    return json_is_string(value) || refuse_type(state, value, "text in quotes");
}

static bool is_note(const char *key)
{
    return strcmp(key, note_parameter.key) == 0;
}

static bool check_note(decoder *state, const json_t *holder)
{
    const json_t *note = json_object_get(holder, note_parameter.key);
    if (!note || json_is_string(note) || json_is_null(note)) {
        return true;
    }
    enter_key(state, note_parameter.key);
    return refuse_type(state, note, "text in quotes");
}

static bool read_choice(decoder *state, const parameter *row, const json_t *value, uint32_t *target)
{
    const char *name = json_string_value(value);
    const choice *chosen = parameter_choice(row, name);
    if (chosen) {
        *target = (uint32_t)(chosen - row->choices);
        return true;
    }
    char list[400] = "one of";
    suggestion nearest = {.wanted = name ? name : ""};
    for (const choice *option = row->choices; option->name; option++) {
        const size_t length = strlen(list);
        snprintf(list + length, sizeof list - length, "%s \"%s\"",
                 option == row->choices ? "" : ",", option->name);
        suggestion_offer(&nearest, option->name);
    }
    return name ? REFUSE(state, "\"%s\" is not %s%s", name, list, suggestion_hint(&nearest))
                : refuse_type(state, value, list);
}

static bool read_point(decoder *state, const parameter *row, const json_t *pair, curve_point *point)
{
    const bool over_time = row->kind == KIND_KEYS;
    if (json_array_size(pair) != 2) {
        return refuse_type(state, pair, over_time ? "[seconds, value]" : "[rate, factor]");
    }
    double x = 0;
    double y = 0;
    const json_t *first = json_array_get(pair, 0);
    const json_t *second = json_array_get(pair, 1);
    const bool read =
        over_time
            ? read_between(state, first, -1e9, 1e9, &x) && read_number(state, row, second, &y)
            : read_between(state, first, 0, 1, &x) && read_between(state, second, -1e6, 1e6, &y);
    *point = read ? (curve_point){(float)x, (float)y} : (curve_point){0};
    return read;
}

static bool read_points(decoder *state, const parameter *row, const json_t *pairs, curve *target)
{
    const size_t count = json_array_size(pairs);
    if (count == 0) {
        return refuse_type(state, pairs, "a list of at least one [x, y] point");
    }
    curve_point *points = ARENA_NEW(state->memory, curve_point, count);
    *target = (curve){(uint32_t)count, points};
    for (size_t i = 0; points && i < count; i++) {
        const size_t length = enter_index(state, i);
        if (!read_point(state, row, json_array_get(pairs, i), &points[i])) {
            return false;
        }
        if (i > 0 && points[i].x < points[i - 1].x) {
            return REFUSE(state, "the points must be in rising order of their first number");
        }
        state->path[length] = '\0';
    }
    return true;
}

static bool read_keys(decoder *state, const parameter *row, const json_t *value, curve *target)
{
    if (!json_is_number(value)) {
        return json_is_array(value)
                   ? read_points(state, row, value, target)
                   : refuse_type(state, value, "a number or [[seconds, value], ...]");
    }
    curve_point *only = ARENA_NEW(state->memory, curve_point, 1);
    *target = (curve){1, only};
    return only && read_float(state, row, value, &only->y);
}

static void clear_curved(const parameter *row, curved *target)
{
    double minimum = 0;
    double maximum = 0;
    parameter_range(row, &minimum, &maximum);
    *target = (curved){.value = NAN, .minimum = (float)minimum, .maximum = (float)maximum};
}

static bool read_curved(decoder *state, const parameter *row, const json_t *value, curved *target)
{
    clear_curved(row, target);
    if (json_is_number(value)) {
        return read_float(state, row, value, &target->value);
    }
    if (!json_is_object(value) || json_object_size(value) == 0) {
        return refuse_type(state, value, "a number or {\"value\": ..., \"curve\": [...]}");
    }
    const char *key = NULL;
    const json_t *member = NULL;
    json_object_foreach ((json_t *)value, key, member) {
        const size_t length = enter_key(state, key);
        suggestion nearest = {.wanted = key};
        suggestion_offer(&nearest, "value");
        suggestion_offer(&nearest, "curve");
        const bool read =
            strcmp(key, "value") == 0 ? read_float(state, row, member, &target->value)
            : strcmp(key, "curve") == 0
                ? read_points(state, row, member, &target->shape)
                : is_note(key) || REFUSE(state, "unknown key%s", suggestion_hint(&nearest));
        if (!read) {
            return false;
        }
        state->path[length] = '\0';
    }
    return check_note(state, value);
}

static bool read_object(decoder *state, const parameter_group *group, const json_t *given,
                        void *target);

static bool read_value(decoder *state, const parameter *row, const json_t *value, void *target)
{
    switch (row->kind) {
    case KIND_BOOLEAN:
        *(bool *)target = json_is_true(value);
        return json_is_boolean(value) || refuse_type(state, value, "true or false");
    case KIND_INTEGER:
        return read_integer(state, row, value, target);
    case KIND_NUMBER:
        return read_float(state, row, value, target);
    case KIND_TIME:
        return read_number(state, row, value, target);
    case KIND_VECTOR:
        return json_array_size(value) == 3 ? read_floats(state, row, value, target)
                                           : refuse_type(state, value, "[x, y, z]");
    case KIND_COLOR:
        return read_color(state, row, value, target);
    case KIND_TEXT:
    case KIND_BONE:
        return read_text(state, value, target);
    case KIND_CHOICE:
        return read_choice(state, row, value, target);
    case KIND_CURVED:
        return read_curved(state, row, value, target);
    case KIND_KEYS:
        return read_keys(state, row, value, target);
    case KIND_EDITS:
        *(const json_t **)target = value;
        return json_is_object(value) ? check_note(state, value)
                                     : refuse_type(state, value, "{\"/pointer\": value, ...}");
    case KIND_OBJECT:
        return json_is_object(value) ? read_object(state, row->group, value, target)
                                     : refuse_type(state, value, "an object in braces");
    }
    return false;
}

static size_t item_size(const parameter *row)
{
    static const size_t sizes[] = {
        [KIND_BOOLEAN] = sizeof(bool),    [KIND_INTEGER] = sizeof(uint32_t),
        [KIND_NUMBER] = sizeof(float),    [KIND_TIME] = sizeof(double),
        [KIND_VECTOR] = sizeof(float[3]), [KIND_COLOR] = sizeof(float[4]),
        [KIND_TEXT] = sizeof(char *),     [KIND_BONE] = sizeof(char *),
        [KIND_CHOICE] = sizeof(uint32_t), [KIND_CURVED] = sizeof(curved),
        [KIND_KEYS] = sizeof(curve),      [KIND_EDITS] = sizeof(json_t *),
    };
    return row->kind == KIND_OBJECT ? row->group->size : sizes[row->kind];
}

static bool read_list(decoder *state, const parameter *row, const json_t *values, void *target)
{
    if (!json_is_array(values)) {
        return refuse_type(state, values, "a list in square brackets");
    }
    const size_t count = json_array_size(values);
    char *items = arena_allocate(state->memory, count, item_size(row));
    memcpy(target, &(any_list){(uint32_t)count, items}, sizeof(any_list));
    for (size_t i = 0; items && i < count; i++) {
        const size_t length = enter_index(state, i);
        if (!read_value(state, row, json_array_get(values, i), items + i * item_size(row))) {
            return false;
        }
        state->path[length] = '\0';
    }
    return true;
}

static bool read_absent(decoder *state, const parameter *row, void *target)
{
    if (row->required) {
        return REFUSE(state, "this key is required");
    }
    if (row->list) {
        return true;
    }
    if (row->kind == KIND_NUMBER || row->kind == KIND_VECTOR || row->kind == KIND_COLOR) {
        for (size_t i = 0; i < item_size(row) / sizeof(float); i++) {
            ((float *)target)[i] = NAN;
        }
    } else if (row->kind == KIND_TIME) {
        *(double *)target = NAN;
    } else if (row->kind == KIND_CURVED) {
        clear_curved(row, target);
    }
    return row->kind != KIND_OBJECT || read_object(state, row->group, NULL, target);
}

static bool check_key(decoder *state, const parameter_group *group, const char *key)
{
    for (size_t i = 0; i < group->count; i++) {
        if (strcmp(key, group->parameters[i].key) == 0) {
            return true;
        }
    }
    suggestion nearest = {.wanted = key};
    suggestion_offer(&nearest, note_parameter.key);
    for (size_t i = 0; i < group->count; i++) {
        suggestion_offer(&nearest, group->parameters[i].key);
    }
    enter_key(state, key);
    return REFUSE(state, "unknown key \"%s\"%s", key,
                  nearest.best ? suggestion_hint(&nearest) : "; `flounce schema` lists the keys");
}

static bool read_members(decoder *state, const parameter_group *group, const json_t *values,
                         bool given, char *target)
{
    for (size_t i = 0; i < group->count; i++) {
        const parameter *row = &group->parameters[i];
        const json_t *value = json_object_get(values, row->key);
        void *field = target + row->offset;
        const size_t length = enter_key(state, row->key);
        const bool read = json_is_null(value)
                              ? (row->required && !given) || read_absent(state, row, field)
                          : row->list ? read_list(state, row, value, field)
                                      : read_value(state, row, value, field);
        if (!read) {
            return false;
        }
        state->path[length] = '\0';
    }
    return true;
}

static bool read_object(decoder *state, const parameter_group *group, const json_t *given,
                        void *target)
{
    const char *key = NULL;
    const json_t *member = NULL;
    json_object_foreach ((json_t *)given, key, member) {
        if (is_note(key) ? !check_note(state, given) : !check_key(state, group, key)) {
            return false;
        }
    }
    *(recipe_place *)target = (recipe_place){arena_string(state->memory, state->path), given};
    json_t *values = defaults_filled(group, given);
    const bool read =
        values ? read_members(state, group, values, given, target) : fail_memory(state->error);
    json_decref(values);
    return read;
}

bool recipe_decode(fln_recipe *recipe, fln_error *error)
{
    decoder state = {recipe, &recipe->base.memory, error};
    if (!json_is_object(recipe->json)) {
        return refuse_type(&state, recipe->json, "a recipe, which is an object in braces");
    }
    /* First, because a newer recipe's keys would all be reported as unknown. */
    const double version = json_number_value(json_object_get(recipe->json, "version"));
    if (version > RECIPE_VERSION) {
        enter_key(&state, "version");
        return REFUSE(&state, "version %g needs a newer Flounce; this one reads up to version %d",
                      version, RECIPE_VERSION);
    }
    return read_object(&state, &recipe_group, recipe->json, &recipe->settings);
}
