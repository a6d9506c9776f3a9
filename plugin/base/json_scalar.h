/* One string, number or literal of JSON as a value. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

/* `text` is the whole token, with a string's quotes. NULL if it is not valid, if it holds \u0000,
 * or if memory ran out, which sets `out_of_memory`. */
json_t *json_scalar_read(const char *text, size_t length, bool *out_of_memory);

/* Whether jansson takes it as a string or a key, so that a refusal means out of memory. */
bool json_text_is_valid(const char *text);
