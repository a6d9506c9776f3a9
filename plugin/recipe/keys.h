/* Settings that change over time. A row marked `keyed` takes [[time, value], ...] in place of its
 * value. Its field then holds the key that is farthest from zero, so that what is decided once,
 * such as whether a bone gets scale keys, sees the most that the setting will ask for.
 *
 * `settings` is the struct of any parameter group, and `field` points at one of its members. */
#pragma once

#include "base/memory.h"
#include "recipe/parameter.h"

typedef struct keyed_value {
    const struct keyed_value *next;
    size_t offset; /* of its floats in the struct */
    uint32_t width;
    curve curves[3];
    const double *areas; /* under the first curve, from its first key to each */
} keyed_value;

/* NULL if the field has no keys. */
const keyed_value *keys_of(const void *settings, const void *field);

float keyed_number(const void *settings, const float *field, double time);
/* The integral of a keyed number from 0 to `time`. */
double keyed_area(const keyed_value *keys, double time);

/* Sets the keyed members of a copy of the struct to their values at `time`. True if one changed. */
bool keys_apply(void *settings, double time);

/* These also go through the objects in the struct. keys_seek is for what keys_copy has made. */
bool keys_exist(const parameter_group *group, const void *settings);
void *keys_copy(const parameter_group *group, const void *settings, arena *memory);
bool keys_seek(const parameter_group *group, void *settings, double time);

/* An object with a keyed member whose keys all lie before 0 or all after `end`; or NULL. */
const recipe_place *keys_outside(const parameter_group *group, const void *settings, double end);
