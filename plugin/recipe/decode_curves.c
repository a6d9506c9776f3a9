#include "recipe/decode_curves.h"

#include "base/text.h"
#include "recipe/defaults.h"
#include "recipe/keys.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FARTHEST_TIME 1e9

/* Seconds, or frames as text such as "20f". */
static bool read_seconds(decoder *state, const json_t *value, bool is_instant, double *seconds)
{
    const char *text = json_string_value(value);
    if (!text) {
        return decoder_read_between(state, value, -FARTHEST_TIME, FARTHEST_TIME, seconds);
    }
    char *unit = NULL;
    const double frames = strtod(text, &unit);
    if (unit == text || strspn(text, "+-.0123456789") != (size_t)(unit - text) ||
        strcmp(unit, "f") != 0) {
        return decoder_refuse_type(state, value, "seconds, or frames as in \"20f\"");
    }
    state->recipe->uses_frames = true;
    *seconds = frames / state->clock.rate - (is_instant ? state->clock.start : 0);
    return decoder_check_between(state, frames, -FARTHEST_TIME, FARTHEST_TIME);
}

bool decode_time(decoder *state, const parameter *row, const json_t *value, double *target)
{
    if (!json_is_string(value) || !parameter_takes_frames(row)) {
        return decoder_read_number(state, row, value, target);
    }
    if (!read_seconds(state, value, row->is_instant, target)) {
        return false;
    }
    /* Where a frame lies depends on the clip, so one before its start is no mistake. */
    *target = row->is_instant ? fmax(*target, row->minimum) : *target;
    return decoder_check_between(state, *target, row->minimum, row->maximum);
}

static uint32_t width_of(const parameter *row)
{
    return row->kind == KIND_VECTOR ? 3 : 1;
}

static bool read_plain(decoder *state, const parameter *row, const json_t *value, float *target)
{
    if (width_of(row) == 1) {
        return decoder_read_float(state, row, value, target);
    }
    return json_array_size(value) == 3 ? decoder_read_floats(state, row, value, target)
                                       : decoder_refuse_type(state, value, "[x, y, z]");
}

/* With no row, a point of a curve over a rate. */
static bool read_point(decoder *state, const parameter *row, const json_t *pair, double *x,
                       float values[3])
{
    if (json_array_size(pair) != 2) {
        return decoder_refuse_type(state, pair, row ? "[time, value]" : "[rate, factor]");
    }
    const json_t *first = json_array_get(pair, 0);
    const json_t *second = json_array_get(pair, 1);
    if (row) {
        return read_seconds(state, first, true, x) && read_plain(state, row, second, values);
    }
    double factor = 0;
    const bool read = decoder_read_between(state, first, 0, 1, x) &&
                      decoder_read_between(state, second, -1e6, 1e6, &factor);
    values[0] = read ? (float)factor : 0;
    return read;
}

/* Seconds and frames can be compared only once the clip is known. */
static bool can_compare(const decoder *state, const json_t *pair, const json_t *other)
{
    return !state->clock.is_assumed ||
           json_is_string(json_array_get(pair, 0)) == json_is_string(json_array_get(other, 0));
}

/* Fills in a curve for each number of the row's value. */
static bool read_points(decoder *state, const parameter *row, const json_t *pairs, curve *curves)
{
    const size_t count = json_array_size(pairs);
    const uint32_t width = row ? width_of(row) : 1;
    if (count == 0) {
        return decoder_refuse_type(state, pairs, "a list of at least one [x, y] point");
    }
    curve_point *points = ARENA_NEW(state->memory, curve_point, count * width);
    if (!points) {
        return fail_memory(state->error);
    }
    float last = -INFINITY;
    float latest = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        const size_t length = decoder_enter_index(state, i);
        const json_t *pair = json_array_get(pairs, i);
        double x = 0;
        float values[3] = {0};
        if (!read_point(state, row, pair, &x, values)) {
            return false;
        }
        if ((float)x < last && can_compare(state, pair, json_array_get(pairs, i - 1))) {
            return REFUSE(state, "the points must be in rising order of their first number");
        }
        last = (float)x;
        latest = fmaxf(latest, last);
        for (uint32_t axis = 0; axis < width; axis++) {
            points[axis * count + i] = (curve_point){latest, values[axis]};
            curves[axis] = (curve){(uint32_t)count, points + axis * count};
        }
        state->path[length] = '\0';
    }
    return true;
}

bool decode_keys(decoder *state, const parameter *row, const json_t *value, curve *target)
{
    if (!json_is_number(value)) {
        return json_is_array(value)
                   ? read_points(state, row, value, target)
                   : decoder_refuse_type(state, value, "a number or [[time, value], ...]");
    }
    curve_point *only = ARENA_NEW(state->memory, curve_point, 1);
    *target = (curve){1, only};
    return only && decoder_read_float(state, row, value, &only->y);
}

static void find_farthest_key(const keyed_value *keys, float *value)
{
    float farthest = -1;
    for (uint32_t i = 0; i < keys->curves->count; i++) {
        float square = 0;
        for (uint32_t axis = 0; axis < keys->width; axis++) {
            square += keys->curves[axis].points[i].y * keys->curves[axis].points[i].y;
        }
        for (uint32_t axis = 0; square > farthest && axis < keys->width; axis++) {
            value[axis] = keys->curves[axis].points[i].y;
        }
        farthest = fmaxf(farthest, square);
    }
}

static const double *sum_areas(const curve *shape, arena *memory)
{
    double *areas = ARENA_NEW(memory, double, shape->count);
    for (uint32_t i = 1; areas && i < shape->count; i++) {
        const curve_point from = shape->points[i - 1];
        const curve_point to = shape->points[i];
        areas[i] = areas[i - 1] + ((double)to.x - from.x) * (from.y + to.y) / 2;
    }
    return areas;
}

bool decode_floats(decoder *state, const parameter *row, const json_t *value, float *target)
{
    if (row->keyed && row->kind == KIND_NUMBER && !json_is_number(value) &&
        !json_is_array(json_array_get(value, 0))) {
        return decoder_refuse_type(state, value, "a number or [[time, value], ...]");
    }
    if (!row->keyed || !json_is_array(json_array_get(value, 0))) {
        return read_plain(state, row, value, target);
    }
    keyed_value *keys = ARENA_NEW(state->memory, keyed_value, 1);
    if (!keys) {
        return fail_memory(state->error);
    }
    *keys = (keyed_value){state->owner->keys, (size_t)((char *)target - (char *)state->owner),
                          width_of(row)};
    if (!read_points(state, row, value, keys->curves)) {
        return false;
    }
    keys->areas = sum_areas(keys->curves, state->memory);
    find_farthest_key(keys, target);
    state->owner->keys = keys;
    return true;
}

curved curved_unset(const parameter *row)
{
    double minimum = 0;
    double maximum = 0;
    parameter_range(row, &minimum, &maximum);
    return (curved){.value = NAN, .minimum = (float)minimum, .maximum = (float)maximum};
}

bool decode_curved(decoder *state, const parameter *row, const json_t *value, curved *target)
{
    *target = curved_unset(row);
    if (json_is_number(value) || (row->keyed && json_is_array(json_array_get(value, 0)))) {
        return decode_floats(state, row, value, &target->value);
    }
    if (!json_is_object(value) || json_object_size(value) == 0) {
        return decoder_refuse_type(
            state, value,
            row->keyed ? "a number, [[time, value], ...] or {\"value\": ..., \"curve\": [...]}"
                       : "a number or {\"value\": ..., \"curve\": [...]}");
    }
    const char *key = NULL;
    const json_t *member = NULL;
    json_object_foreach ((json_t *)value, key, member) {
        const size_t length = decoder_enter_key(state, key);
        suggestion nearest = {.wanted = key};
        suggestion_offer(&nearest, "value");
        suggestion_offer(&nearest, "curve");
        const bool read =
            strcmp(key, "value") == 0 ? decode_floats(state, row, member, &target->value)
            : strcmp(key, "curve") == 0
                ? read_points(state, NULL, member, &target->shape)
                : decoder_is_note(key) || REFUSE(state, "unknown key%s", suggestion_hint(&nearest));
        if (!read) {
            return false;
        }
        state->path[length] = '\0';
    }
    return decoder_check_note(state, value);
}
