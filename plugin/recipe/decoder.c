#include "recipe/decoder.h"

#include "recipe/defaults.h"

#include <stdio.h>
#include <string.h>

size_t decoder_enter_key(decoder *state, const char *key)
{
    const size_t length = strlen(state->path);
    snprintf(state->path + length, sizeof state->path - length, "/%s", key);
    return length;
}

size_t decoder_enter_index(decoder *state, size_t index)
{
    const size_t length = strlen(state->path);
    snprintf(state->path + length, sizeof state->path - length, "/%zu", index);
    return length;
}

bool decoder_refuse_type(decoder *state, const json_t *value, const char *expected)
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

bool decoder_check_between(decoder *state, double number, double minimum, double maximum)
{
    return (number >= minimum && number <= maximum) ||
           REFUSE(state, "%.10g is out of range; it must be from %.10g to %.10g", number, minimum,
                  maximum);
}

bool decoder_read_between(decoder *state, const json_t *value, double minimum, double maximum,
                          double *number)
{
    *number = json_number_value(value);
    return json_is_number(value) ? decoder_check_between(state, *number, minimum, maximum)
                                 : decoder_refuse_type(state, value, "a number");
}

bool decoder_read_number(decoder *state, const parameter *row, const json_t *value, double *number)
{
    double minimum = 0;
    double maximum = 0;
    parameter_range(row, &minimum, &maximum);
    return decoder_read_between(state, value, minimum, maximum, number);
}

bool decoder_read_float(decoder *state, const parameter *row, const json_t *value, float *target)
{
    double number = 0;
    const bool read = decoder_read_number(state, row, value, &number);
    *target = read ? (float)number : 0;
    return read;
}

bool decoder_read_floats(decoder *state, const parameter *row, const json_t *values, float *target)
{
    for (size_t i = 0; i < json_array_size(values); i++) {
        const size_t length = decoder_enter_index(state, i);
        if (!decoder_read_float(state, row, json_array_get(values, i), &target[i])) {
            return false;
        }
        state->path[length] = '\0';
    }
    return true;
}

bool decoder_is_note(const char *key)
{
    return strcmp(key, note_parameter.key) == 0;
}

bool decoder_check_note(decoder *state, const json_t *holder)
{
    const json_t *note = json_object_get(holder, note_parameter.key);
    if (!note || json_is_string(note) || json_is_null(note)) {
        return true;
    }
    decoder_enter_key(state, note_parameter.key);
    return decoder_refuse_type(state, note, "text in quotes");
}
