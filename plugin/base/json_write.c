#include "base/json.h"

#include "base/object.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { LINE_WIDTH = 100, INDENT = 2 };

static void write_string(buffer *text, const char *string)
{
    buffer_text(text, "\"");
    for (const char *at = string; *at; at++) {
        if (*at == '"' || *at == '\\') {
            buffer_format(text, "\\%c", *at);
        } else if ((unsigned char)*at < 0x20 || *at == 0x7F) {
            buffer_format(text, "\\u%04x", (unsigned)*at);
        } else {
            buffer_append(text, at, 1);
        }
    }
    buffer_text(text, "\"");
}

static void write_real(buffer *text, double value)
{
    char digits[32];
    int precision = 15;
    do {
        snprintf(digits, sizeof digits, "%.*g", precision++, value);
    } while (precision <= 17 && strtod(digits, NULL) != value);
    buffer_text(text, digits);
}

static void write_scalar(buffer *text, const json_t *value)
{
    if (json_is_string(value)) {
        write_string(text, json_string_value(value));
    } else if (json_is_integer(value)) {
        buffer_format(text, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    } else if (json_is_real(value)) {
        write_real(text, json_real_value(value));
    } else {
        buffer_text(text, json_is_true(value) ? "true" : json_is_false(value) ? "false" : "null");
    }
}

static void write_value(buffer *text, const json_t *value, int depth, size_t line_start);

/* On one line if `depth` is negative, giving up once that line is too long. */
static void write_container(buffer *text, const json_t *value, int depth, size_t line_start)
{
    const bool is_object = json_is_object(value);
    const size_t count = is_object ? json_object_size(value) : json_array_size(value);
    void *member = json_object_iter((json_t *)value);
    buffer_text(text, is_object ? "{" : "[");
    for (size_t i = 0; i < count; i++) {
        if (depth >= 0) {
            buffer_text(text, i ? ",\n" : "\n");
            line_start = text->size;
            buffer_format(text, "%*s", (depth + 1) * INDENT, "");
        } else if (text->size - line_start > LINE_WIDTH) {
            return;
        } else if (i > 0) {
            buffer_text(text, ", ");
        }
        const json_t *item = is_object ? json_object_iter_value(member) : json_array_get(value, i);
        if (is_object) {
            write_string(text, json_object_iter_key(member));
            buffer_text(text, ": ");
            member = json_object_iter_next((json_t *)value, member);
        }
        write_value(text, item, depth < 0 ? depth : depth + 1, line_start);
    }
    if (depth >= 0 && count > 0) {
        buffer_format(text, "\n%*s", depth * INDENT, "");
    }
    buffer_text(text, is_object ? "}" : "]");
}

static void write_value(buffer *text, const json_t *value, int depth, size_t line_start)
{
    if (!json_is_object(value) && !json_is_array(value)) {
        write_scalar(text, value);
        return;
    }
    const size_t start = text->size;
    write_container(text, value, -1, line_start);
    if (depth >= 0 && text->size - line_start >= LINE_WIDTH) {
        text->size = start;
        write_container(text, value, depth, line_start);
    }
}

void json_write_readable(buffer *text, const json_t *value)
{
    write_value(text, value, 0, text->size);
}

fln_blob *json_to_blob(fln_context *context, json_t *value, fln_error *error)
{
    SCRATCH_BUFFER(text, context);
    json_write_readable(&text, value);
    buffer_text(&text, "\n");
    json_decref(value);
    if (!value || text.failed) {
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
