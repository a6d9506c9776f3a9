/* What the parts of recipe_decode share: the place in the JSON, and reading plain values there. */
#pragma once

#include "recipe/recipe.h"

#include <jansson.h>

typedef struct decoder {
    fln_recipe *recipe;
    arena *memory;
    fln_error *error;
    frame_clock clock;
    recipe_place *owner; /* the struct that is being filled in */
    const json_t *owner_json;
    char path[sizeof(((fln_error *)NULL)->path)];
} decoder;

#define REFUSE(state, ...)                                                                         \
    recipe_fail((state)->recipe, &(recipe_place){(state)->path}, NULL, (state)->error, __VA_ARGS__)

/* Both return the length to go back to. */
size_t decoder_enter_key(decoder *state, const char *key);
size_t decoder_enter_index(decoder *state, size_t index);

bool decoder_refuse_type(decoder *state, const json_t *value, const char *expected);
bool decoder_check_between(decoder *state, double number, double minimum, double maximum);
bool decoder_read_between(decoder *state, const json_t *value, double minimum, double maximum,
                          double *number);
bool decoder_read_number(decoder *state, const parameter *row, const json_t *value, double *number);
bool decoder_read_float(decoder *state, const parameter *row, const json_t *value, float *target);
bool decoder_read_floats(decoder *state, const parameter *row, const json_t *values, float *target);

bool decoder_is_note(const char *key);
bool decoder_check_note(decoder *state, const json_t *holder);
