/* Between a recipe's JSON and numbers, vectors and text. */
#pragma once

#include <cglm/struct.h>
#include <jansson.h>

#include <stdbool.h>

/* The member's text, or NULL. */
const char *member_text(const json_t *object, const char *key);
bool member_is(const json_t *object, const char *key, const char *text);

/* What a pointer such as "/pin/offset" leads to, or NULL. Its keys hold no "/" or "~". */
json_t *value_at(const json_t *root, const char *pointer);

/* The place of the text in the list, or -1. */
int list_find(const json_t *list, const char *text);

vec3s vector_of(const float values[3]);
vec3s vector_from_json(const json_t *list);

/* These round to a multiple of `step`, a power of ten, so that a saved recipe stays readable. */
json_t *number_to_json(double value, double step);
json_t *vector_to_json(vec3s vector, double step);

/* The power of ten that gives numbers of that size so many digits after their first. */
double step_for(double size, int digits);

/* One line of JSON, to be freed with g_free. */
char *value_to_text(const json_t *value);
