/* JSON in and out, on top of jansson. */
#pragma once

#include "base/buffer.h"

#include <jansson.h>

/* Reads JSON as people save it: UTF-8 or UTF-16, with or without a byte order mark, with comments
 * and trailing commas. A repeated key is an error. Messages start with `name` and the line. */
json_t *json_read_lenient(const fln_context *context, const char *text, size_t size,
                          const char *name, fln_error *error);

/* The steps of that, for reading what it passes over. The text as UTF-8 with no byte order mark,
 * kept in `plain`; NULL when out of memory. */
char *json_as_utf8(buffer *plain, const char *text, size_t size);
/* The length of the comment that starts `text`, or 0. */
size_t json_comment_length(const char *text);
/* The length of the string that starts `text`, with its quotes. */
size_t json_quoted_length(const char *text);

/* Read JSON only with the functions here: jansson's own reader is not safe if memory runs out.
 * Any value will do, but no key may repeat. `fault` may be NULL. */
json_t *json_read_strict(const char *text, size_t size, json_error_t *fault);
/* For text that is known to be sound, so that NULL means out of memory. */
json_t *json_from_text(const char *text);

/* As json_copy and json_object_update_missing, but these fail if memory runs out. */
json_t *json_shallow_copy(const json_t *container);
int json_add_missing(json_t *target, const json_t *others);

/* Reads strict JSON as json_loadb does, in a fraction of the time. Equal numbers, strings and
 * "target" objects may be one value, so replace them rather than change them.
 * `unread` may be NULL, or names arrays, with a NULL last. Objects in those may stay
 * as unchecked text, which is good only for the writers here to copy. So does a scalar that jansson
 * cannot hold, such as NaN, if it lies in an "extras" member. */
json_t *json_read_quickly(const char *text, size_t size, const char *const *unread,
                          json_error_t *fault);

/* An item of such an array, read now if it was not before. NULL if that fails. */
json_t *json_read_item(json_t *array, size_t index);

/* Such text is a string that starts with this byte, which UTF-8 never has. */
#define JSON_UNREAD_MARK '\xFF'

/* Appends strict JSON for people to read: short values stay on one line, and each number has the
 * fewest digits that give it back. */
void json_write_readable(buffer *text, const json_t *value);

/* The same for a value `depth` levels down, which goes on the last line of `text`. */
enum { JSON_INDENT = 2 };
void json_write_indented(buffer *text, const json_t *value, int depth);
void json_write_key(buffer *text, const char *key);

/* Appends strict JSON with no white space. */
void json_write_compact(buffer *text, const json_t *value);

/* Takes the reference to `value`; NULL counts as out of memory. */
fln_blob *json_to_blob(fln_context *context, json_t *value, fln_error *error);

/* The number with the fewest digits that reads back as this float. */
json_t *json_from_float(float value);
json_t *json_from_floats(const float *values, size_t count);
