#include "base/json.h"

#include "base/object.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int append(const char *piece, size_t size, void *text)
{
    buffer_append(text, piece, size);
    return 0;
}

static void write_shortest(buffer *text, double value)
{
    char digits[32];
    int precision = 15;
    do {
        snprintf(digits, sizeof digits, "%.*g", precision++, value);
    } while (precision <= 17 && strtod(digits, NULL) != value);
    /* "-0" would be read back as the integer 0. */
    buffer_text(text, strcmp(digits, "-0") == 0 ? "-0.0" : digits);
}

/* jansson has one precision for all numbers: 17 digits give 0.10000000000000001, and fewer would
 * change the numbers of a user's file. */
void json_write(buffer *text, const json_t *value, size_t layout)
{
    SCRATCH_BUFFER(dump, text->context);
    if (json_dump_callback(value, append, &dump, layout | JSON_ENCODE_ANY) != 0 || dump.failed) {
        text->failed = true;
        return;
    }
    for (size_t at = 0, length = 0; at < dump.size; at += length) {
        const char *token = dump.data + at;
        length = json_token_length(token, dump.data + dump.size);
        if (token[0] != '"' && memchr(token, '.', length)) {
            write_shortest(text, strtod(token, NULL));
        } else {
            buffer_append(text, token, length);
        }
    }
}

fln_blob *json_to_blob(fln_context *context, json_t *value, fln_error *error)
{
    SCRATCH_BUFFER(text, context);
    json_write(&text, value, JSON_READABLE);
    buffer_text(&text, "\n");
    json_decref(value);
    if (text.failed) {
        fail_memory(error);
        return NULL;
    }
    return blob_create(context, text.data, text.size, error);
}

json_t *json_from_float(float value)
{
    if (!isfinite(value)) {
        return json_null();
    }
    char digits[32];
    int precision = 6;
    do {
        snprintf(digits, sizeof digits, "%.*g", precision++, (double)value);
    } while (precision <= 9 && strtof(digits, NULL) != value);
    return json_real(strtod(digits, NULL));
}

json_t *json_from_floats(const float *values, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++) {
        if (json_array_append_new(array, json_from_float(values[i])) != 0) {
            json_decref(array);
            return NULL;
        }
    }
    return array;
}
