/* The PNG encoder of the plugin and the hosts. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* zlib's levels. A file shows its level, and only an output may be replaced without --force. */
enum { FLOUNCE_PNG_TEXTURE = 1, FLOUNCE_PNG_OUTPUT = 2 };

/* The bytes that encoding needs. */
size_t flounce_png_room(uint32_t width, uint32_t height);

/* Takes RGBA, 8 bits each, top row first. Alpha is stored only if some pixel is not opaque. Puts
 * the file at the start of `room` and returns its size, or 0 if memory runs out. */
size_t flounce_png_encode(uint8_t *room, uint32_t width, uint32_t height, const uint8_t *pixels,
                          int level);
