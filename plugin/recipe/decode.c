#include "recipe/decode.h"

#include "base/bounds.h"
#include "base/context.h"
#include "base/srgb.h"
#include "base/text.h"
#include "recipe/decode_curves.h"
#include "recipe/defaults.h"
#include "recipe/variants.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef LIST_OF(void) any_list;

static bool read_integer(decoder *state, const parameter *row, const json_t *value,
                         uint32_t *target)
{
    double number = 0;
    if (!decoder_read_number(state, row, value, &number)) {
        return false;
    }
    *target = (uint32_t)number;
    return number == floor(number) || decoder_refuse_type(state, value, "a whole number");
}

static bool read_color(decoder *state, const parameter *row, const json_t *value, float color[4])
{
    color[3] = 1;
    if (json_array_size(value) == 3 || json_array_size(value) == 4) {
        return decoder_read_floats(state, row, value, color);
    }
    const char *text = json_string_value(value);
    const size_t digits = text && *text == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    if ((digits != 6 && digits != 8) || text[1 + digits] != '\0') {
        return decoder_refuse_type(state, value, "a colour, as \"#rrggbb\" or [red, green, blue]");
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
    return json_is_string(value) || decoder_refuse_type(state, value, "text in quotes");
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
                : decoder_refuse_type(state, value, list);
}

static bool read_object(decoder *state, const parameter_group *group, const json_t *given,
                        void *target);

static bool read_variant(decoder *state, const parameter *row, const json_t *value, variant *target)
{
    recipe_place *owner = state->owner;
    const json_t *entry = state->owner_json;
    *target = (variant){{arena_string(state->memory, state->path), true}, .settings = owner};
    if (!json_is_object(value)) {
        return json_is_string(value)
                   ? read_text(state, value, &target->root)
                   : decoder_refuse_type(state, value, "a bone, or {\"root\": ...}");
    }
    const char *key = NULL;
    const json_t *member = NULL;
    json_object_foreach ((json_t *)value, key, member) {
        if (!variant_takes(key)) {
            decoder_enter_key(state, key);
            return REFUSE(state, "only the entry itself has this key; move it there");
        }
    }
    target->root = arena_string(state->memory, json_string_value(json_object_get(value, "root")));
    void *own = arena_allocate(state->memory, 1, row->group->size);
    json_auto_t *merged = variant_merged(entry, value);
    if (!merged || state->memory->failed) {
        return fail_memory(state->error);
    }
    target->settings = own;
    const bool read = (target->root || REFUSE(state, "it needs a \"root\", as text in quotes")) &&
                      read_object(state, row->group, merged, own);
    state->owner = owner;
    state->owner_json = entry;
    return read;
}

/* Each variant is decoded as a whole entry. */
static bool check_variants(decoder *state, const json_t *variants)
{
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(variants); i++) {
        count += json_is_object(json_array_get(variants, i));
    }
    const char *key = NULL;
    const json_t *value = NULL;
    size_t size = 0;
    json_object_foreach ((json_t *)state->owner_json, key, value) {
        size += count > 0 && variant_takes(key) ? json_dumpb(value, NULL, 0, JSON_ENCODE_ANY) : 0;
    }
    return (double)count * (double)size <= LIMIT_INHERITED_BYTES ||
           REFUSE(state,
                  "%zu roots would each copy %zu bytes of settings, past the limit of %llu "
                  "MiB; split the entry",
                  count, size, LIMIT_INHERITED_BYTES >> 20);
}

static bool read_value(decoder *state, const parameter *row, const json_t *value, void *target)
{
    switch (row->kind) {
    case KIND_BOOLEAN:
        *(bool *)target = json_is_true(value);
        return json_is_boolean(value) || decoder_refuse_type(state, value, "true or false");
    case KIND_INTEGER:
        return read_integer(state, row, value, target);
    case KIND_NUMBER:
    case KIND_VECTOR:
        return decode_floats(state, row, value, target);
    case KIND_TIME:
        return decode_time(state, row, value, target);
    case KIND_COLOR:
        return read_color(state, row, value, target);
    case KIND_TEXT:
    case KIND_BONE:
        return read_text(state, value, target);
    case KIND_CHOICE:
        return read_choice(state, row, value, target);
    case KIND_CURVED:
        return decode_curved(state, row, value, target);
    case KIND_KEYS:
        return decode_keys(state, row, value, target);
    case KIND_EDITS:
        *(const json_t **)target = value;
        return json_is_object(value)
                   ? decoder_check_note(state, value)
                   : decoder_refuse_type(state, value, "{\"/pointer\": value, ...}");
    case KIND_VARIANT:
        return read_variant(state, row, value, target);
    case KIND_OBJECT:
        return json_is_object(value) ? read_object(state, row->group, value, target)
                                     : decoder_refuse_type(state, value, "an object in braces");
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
        [KIND_VARIANT] = sizeof(variant),
    };
    return row->kind == KIND_OBJECT ? row->group->size : sizes[row->kind];
}

static bool read_list(decoder *state, const parameter *row, const json_t *values, void *target)
{
    if (!json_is_array(values)) {
        return decoder_refuse_type(state, values, "a list in square brackets");
    }
    if (row->kind == KIND_VARIANT && !check_variants(state, values)) {
        return false;
    }
    const size_t count = json_array_size(values);
    char *items = arena_allocate(state->memory, count, item_size(row));
    memcpy(target, &(any_list){(uint32_t)count, items}, sizeof(any_list));
    for (size_t i = 0; items && i < count; i++) {
        const size_t length = decoder_enter_index(state, i);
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
        *(curved *)target = curved_unset(row);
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
    decoder_enter_key(state, key);
    return REFUSE(state, "unknown key \"%s\"%s", key,
                  nearest.best ? suggestion_hint(&nearest) : "; `flounce schema` lists the keys");
}

static bool read_members(decoder *state, const parameter_group *group, const json_t *values,
                         const json_t *given, char *target)
{
    for (size_t i = 0; i < group->count; i++) {
        const parameter *row = &group->parameters[i];
        const json_t *value = json_object_get(values, row->key);
        void *field = target + row->offset;
        const size_t length = decoder_enter_key(state, row->key);
        const frame_clock clock = state->clock;
        state->clock.start += row->counts_from_range ? clock.begin : 0;
        state->owner = (recipe_place *)target;
        state->owner_json = given;
        const bool read = json_is_null(value)
                              ? (row->required && !given) || read_absent(state, row, field)
                          : row->list ? read_list(state, row, value, field)
                                      : read_value(state, row, value, field);
        if (!read) {
            return false;
        }
        state->clock = clock;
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
        if (decoder_is_note(key) ? !decoder_check_note(state, given)
                                 : !check_key(state, group, key)) {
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

/* The recipe's `frame_rate` and range are needed before their rows come up, which check them. */
static frame_clock clock_for(const json_t *json, const frame_clock *clip)
{
    frame_clock clock = clip ? *clip : (frame_clock){USUAL_FRAME_RATE, .is_assumed = true};
    const json_t *range = json_object_get(json_object_get(json, "bake"), "range");
    if (json_array_size(range) > 0) {
        const double first = json_number_value(json_array_get(range, 0)) / clock.rate;
        clock.begin = fmax(clock.begin, first - clock.start);
    }
    const double rate = json_number_value(json_object_get(json, "frame_rate"));
    clock.rate = rate >= 1 ? rate : clock.rate;
    return clock;
}

bool recipe_decode(fln_recipe *recipe, const frame_clock *clip, fln_error *error)
{
    decoder state = {recipe, &recipe->base.memory, error, clock_for(recipe->json, clip)};
    if (!json_is_object(recipe->json)) {
        return decoder_refuse_type(&state, recipe->json, "a recipe, which is an object in braces");
    }
    /* First, because a newer recipe's keys would all be reported as unknown. */
    const double version = json_number_value(json_object_get(recipe->json, "version"));
    if (version > RECIPE_VERSION) {
        decoder_enter_key(&state, "version");
        return REFUSE(&state, "version %g needs a newer Flounce; this one reads up to version %d",
                      version, RECIPE_VERSION);
    }
    return read_object(&state, &recipe_group, recipe->json, &recipe->settings);
}

static void warn_of_nulls(decoder *state, const parameter_group *group, const json_t *given)
{
    for (size_t i = 0; i < json_array_size(given); i++) {
        const size_t length = decoder_enter_index(state, i);
        warn_of_nulls(state, group, json_array_get(given, i));
        state->path[length] = '\0';
    }
    for (size_t i = 0; json_is_object(given) && i < group->count; i++) {
        const parameter *row = &group->parameters[i];
        const json_t *value = json_object_get(given, row->key);
        const size_t length = value ? decoder_enter_key(state, row->key) : strlen(state->path);
        if (row->group) {
            warn_of_nulls(state, row->group, value);
        } else if (row->fallback &&
                   (json_is_null(value) || json_is_null(json_object_get(value, "value")))) {
            context_warn(state->recipe->base.context,
                         "%s: %s: null is no value, so the default is used", state->recipe->name,
                         state->path);
        }
        state->path[length] = '\0';
    }
}

void recipe_warn_of_nulls(fln_recipe *recipe)
{
    warn_of_nulls(&(decoder){recipe}, &recipe_group, recipe->json);
}
