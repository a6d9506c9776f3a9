/* Decodes times, keys over time, and curves over a rate. */
#pragma once

#include "recipe/decoder.h"

bool decode_time(decoder *state, const parameter *row, const json_t *value, double *target);
bool decode_keys(decoder *state, const parameter *row, const json_t *value, curve *target);
/* A number or a vector, or keys in its place. */
bool decode_floats(decoder *state, const parameter *row, const json_t *value, float *target);
bool decode_curved(decoder *state, const parameter *row, const json_t *value, curved *target);
/* A curved value that is left to the engine. */
curved curved_unset(const parameter *row);
