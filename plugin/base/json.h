/* JSON in and out, by jansson. */
#pragma once

#include "base/buffer.h"

#include <jansson.h>

/* Reads JSON as people save it: see text_from_bytes, and comments and trailing commas are allowed.
 * A repeated key is an error. Messages start with `name`, the line and the column. */
json_t *json_read_lenient(const fln_context *context, const char *text, size_t size,
                          const char *name, fln_error *error);

/* Use this and not json_loadb, which is not safe if memory runs out. `flags` are jansson's, and any
 * value may be the root. `fault` may be NULL; it is filled in if the text is not valid. */
json_t *json_read_strict(const char *text, size_t size, size_t flags, bool *out_of_memory,
                         json_error_t *fault);
/* For text that is known to be valid, so that NULL means out of memory. */
json_t *json_read_valid(const char *text, size_t size);
json_t *json_from_text(const char *text);

/* The length of the string (with its quotes), number, literal or other single character that
 * starts `text`, which is before `end`. */
size_t json_token_length(const char *text, const char *end);
/* The length of the comment that starts `text`, or 0. */
size_t json_comment_length(const char *text);

enum { JSON_INDENT_WIDTH = 2, JSON_ONE_LINE = 0, JSON_READABLE = JSON_INDENT(JSON_INDENT_WIDTH) };

/* Appends the value as JSON_COMPACT, JSON_ONE_LINE or JSON_READABLE has it. Each number has the
 * fewest digits that give it back. NULL counts as out of memory. */
void json_write(buffer *text, const json_t *value, size_t layout);

/* Takes the reference to `value`; NULL counts as out of memory. */
fln_blob *json_to_blob(fln_context *context, json_t *value, fln_error *error);

/* The number with the fewest digits that reads back as this float. */
json_t *json_from_float(float value);
json_t *json_from_floats(const float *values, size_t count);
