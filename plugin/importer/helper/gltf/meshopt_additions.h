/* What KHR_meshopt_compression adds to EXT_meshopt_compression, from its specification. Debian's
 * meshoptimizer 0.18 is older than both parts. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MESHOPT_ATTRIBUTES_V1 = 0xA1, MESHOPT_WIDEST_ELEMENT = 256 };

/* Decodes a stream that starts with that byte. `stride` is a multiple of 4, and at most the widest.
 * False if the stream is damaged. */
bool meshopt_decode_attributes_v1(uint8_t *elements, size_t count, size_t stride,
                                  const uint8_t *stream, size_t size);

/* From YCoCg to RGB, in place. `stride` is 4 or 8. */
void meshopt_undo_color_filter(uint8_t *elements, size_t count, size_t stride);
