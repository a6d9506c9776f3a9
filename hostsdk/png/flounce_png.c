#include "flounce_png.h"

#include <stdbool.h>
#include <string.h>
#include <zlib.h>

enum { FILTER_UP = 2, COLOR_RGB = 2, COLOR_RGBA = 6, FRAMING_BYTES = 64 };

static uint8_t *put_number(uint8_t *at, uint32_t value)
{
    for (int shift = 24; shift >= 0; shift -= 8) {
        *at++ = (uint8_t)(value >> shift);
    }
    return at;
}

/* The chunk's data is already in place, 8 bytes after `start`. Returns the chunk's end. */
static uint8_t *frame_chunk(uint8_t *start, const char type[4], uint32_t size)
{
    memcpy(put_number(start, size), type, 4);
    return put_number(start + 8 + size, (uint32_t)crc32(0, start + 4, size + 4));
}

static uint8_t *put_header(uint8_t *at, uint32_t width, uint32_t height, size_t channels)
{
    static const uint8_t signature[] = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1A, '\n'};
    const uint8_t layout[] = {8, channels == 4 ? COLOR_RGBA : COLOR_RGB, 0, 0, 0};
    memcpy(at, signature, sizeof signature);
    at += sizeof signature;
    memcpy(put_number(put_number(at + 8, width), height), layout, sizeof layout);
    return frame_chunk(at, "IHDR", 8 + sizeof layout);
}

static bool is_opaque(const uint8_t *pixels, size_t count)
{
    for (size_t pixel = 0; pixel < count; pixel++) {
        if (pixels[4 * pixel + 3] != UINT8_MAX) {
            return false;
        }
    }
    return true;
}

static void filter_rows(const uint8_t *pixels, size_t width, size_t height, size_t channels,
                        uint8_t *rows)
{
    for (size_t y = 0; y < height; y++) {
        *rows++ = FILTER_UP;
        for (size_t x = 0; x < width; x++, pixels += 4) {
            for (size_t channel = 0; channel < channels; channel++) {
                const uint8_t above = y > 0 ? (pixels - 4 * width)[channel] : 0;
                *rows++ = (uint8_t)(pixels[channel] - above);
            }
        }
    }
}

size_t flounce_png_room(uint32_t width, uint32_t height)
{
    const size_t rows_size = (4 * (size_t)width + 1) * height;
    return FRAMING_BYTES + compressBound(rows_size) + rows_size;
}

size_t flounce_png_encode(uint8_t *room, uint32_t width, uint32_t height, const uint8_t *pixels,
                          int level)
{
    const size_t channels = is_opaque(pixels, (size_t)width * height) ? 3 : 4;
    const size_t rows_size = (width * channels + 1) * height;
    uLongf packed_size = compressBound(rows_size);
    uint8_t *rows = room + FRAMING_BYTES + packed_size;
    filter_rows(pixels, width, height, channels, rows);
    uint8_t *end = put_header(room, width, height, channels);
    if (compress2(end + 8, &packed_size, rows, rows_size, level) != Z_OK) {
        return 0;
    }
    return (size_t)(frame_chunk(frame_chunk(end, "IDAT", (uint32_t)packed_size), "IEND", 0) - room);
}
