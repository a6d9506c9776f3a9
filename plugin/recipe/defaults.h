/* The value in force for a key: as written, else from a preset or type, else from the table. */
#pragma once

#include "recipe/parameter.h"

#include <jansson.h>

/* Each returns a new reference, or NULL when out of memory. */

/* `given`, which may be NULL, with every key of `group` added; null where there is no default.
 * Nested objects are left as they are. */
json_t *defaults_filled(const parameter_group *group, const json_t *given);

/* The same, all the way down. */
json_t *defaults_filled_deeply(const parameter_group *group, const json_t *given);

/* The key that every object of a recipe takes. Nothing reads it, so it is in no group's struct. */
extern const parameter note_parameter;

void parameter_range(const parameter *row, double *minimum, double *maximum);
bool parameter_takes_frames(const parameter *row);
const choice *parameter_choice(const parameter *row, const char *name);
