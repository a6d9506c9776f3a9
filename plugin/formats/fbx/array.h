/* Decodes an FBX array when it is needed, whatever its encoding and element type. */
#pragma once

#include "formats/fbx/tree.h"

typedef struct fbx_numbers {
    uint32_t count;
    double *values;
} fbx_numbers;

/* The array in the child `name` of `node`. One that is not there is empty. Key times fit a double
 * exactly for the first 54 hours of a timeline. */
bool fbx_read_numbers(arena *memory, const fbx_node *node, const char *name, fbx_numbers *numbers,
                      fln_error *error);

/* An array of floats as their bit patterns, some of which are packed integers. ASCII files write
 * the patterns; a number with a point or an exponent there is the float itself. */
bool fbx_read_float_bits(arena *memory, const fbx_node *node, const char *name, uint32_t **bits,
                         uint32_t *count, fln_error *error);
