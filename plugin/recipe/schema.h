/* The JSON Schema of recipes, made from the parameter table. */
#pragma once

#include <jansson.h>

/* A new reference, or NULL when out of memory. */
json_t *recipe_schema(void);
