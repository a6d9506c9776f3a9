#include "base/json.h"

#include "base/object.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_WIDTH = 100 };

static void write_string(buffer *text, const char *string, size_t length)
{
    size_t written = 0;
    buffer_append(text, "\"", 1);
    for (size_t i = 0; i < length; i++) {
        const unsigned char letter = (unsigned char)string[i];
        const bool is_control = letter < 0x20 || letter == 0x7F;
        if (is_control || letter == '"' || letter == '\\') {
            buffer_append(text, string + written, i - written);
            buffer_format(text, is_control ? "\\u%04x" : "\\%c", letter);
            written = i + 1;
        }
    }
    buffer_append(text, string + written, length - written);
    buffer_append(text, "\"", 1);
}

void json_write_key(buffer *text, const char *key)
{
    write_string(text, key, strlen(key));
}

/* Most of a glTF file's JSON is small indices, and printf would be most of its cost. */
static void write_integer(buffer *text, json_int_t value)
{
    char digits[24];
    size_t first = sizeof digits;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do {
        digits[--first] = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest > 0);
    if (value < 0) {
        digits[--first] = '-';
    }
    buffer_append(text, digits + first, sizeof digits - first);
}

static void write_real(buffer *text, double value)
{
    char digits[32];
    int precision = 15;
    do {
        snprintf(digits, sizeof digits, "%.*g", precision++, value);
    } while (precision <= 17 && strtod(digits, NULL) != value);
    /* "-0" would be read back as the integer 0. */
    buffer_text(text, strcmp(digits, "-0") == 0 ? "-0.0" : digits);
}

static void write_scalar(buffer *text, const json_t *value)
{
    if (json_is_string(value) && json_string_value(value)[0] == JSON_UNREAD_MARK) {
        buffer_append(text, json_string_value(value) + 1, json_string_length(value) - 1);
    } else if (json_is_string(value)) {
        write_string(text, json_string_value(value), json_string_length(value));
    } else if (json_is_integer(value)) {
        write_integer(text, json_integer_value(value));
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
            buffer_format(text, "%*s", (depth + 1) * JSON_INDENT, "");
        } else if (text->size - line_start > LINE_WIDTH) {
            return;
        } else if (i > 0) {
            buffer_text(text, ", ");
        }
        const json_t *item = is_object ? json_object_iter_value(member) : json_array_get(value, i);
        if (is_object) {
            json_write_key(text, json_object_iter_key(member));
            buffer_text(text, ": ");
            member = json_object_iter_next((json_t *)value, member);
        }
        write_value(text, item, depth < 0 ? depth : depth + 1, line_start);
    }
    if (depth >= 0 && count > 0) {
        buffer_format(text, "\n%*s", depth * JSON_INDENT, "");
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

void json_write_indented(buffer *text, const json_t *value, int depth)
{
    const char *last_break = text->size > 0 ? memrchr(text->data, '\n', text->size) : NULL;
    write_value(text, value, depth, last_break ? (size_t)(last_break + 1 - text->data) : 0);
}

void json_write_compact(buffer *text, const json_t *value)
{
    if (json_is_object(value)) {
        const char *separator = "{";
        for (void *member = json_object_iter((json_t *)value); member;
             member = json_object_iter_next((json_t *)value, member)) {
            buffer_append(text, separator, 1);
            json_write_key(text, json_object_iter_key(member));
            buffer_append(text, ":", 1);
            json_write_compact(text, json_object_iter_value(member));
            separator = ",";
        }
        buffer_text(text, json_object_size(value) ? "}" : "{}");
    } else if (json_is_array(value)) {
        for (size_t i = 0; i < json_array_size(value); i++) {
            buffer_append(text, i ? "," : "[", 1);
            json_write_compact(text, json_array_get(value, i));
        }
        buffer_text(text, json_array_size(value) ? "]" : "[]");
    } else {
        write_scalar(text, value);
    }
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
