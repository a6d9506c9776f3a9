#include "formats/fbx/inflate.h"

#include <limits.h>

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_ZLIB
#define STBI_SUPPORT_ZLIB
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_SIMD
#define STBI_NO_FAILURE_STRINGS
#define STBI_NO_THREAD_LOCALS
#define STBI_ASSERT(condition) ((void)0)
/* Inflating into a buffer of a fixed size reaches none of these. */
#define STBI_MALLOC(size) ((void)(size), NULL)
#define STBI_REALLOC(block, size) ((void)(block), (void)(size), NULL)
#define STBI_FREE(block) ((void)(block))
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb/stb_image.h>

enum { ADLER_MODULUS = 65521, ADLER_RUN = 5552, CHECKSUM_SIZE = 4 };

static uint32_t adler32(const uint8_t *bytes, size_t size)
{
    uint32_t low = 1;
    uint32_t high = 0;
    for (size_t start = 0; start < size; start += ADLER_RUN) {
        const size_t end = size - start < ADLER_RUN ? size : start + ADLER_RUN;
        for (size_t i = start; i < end; i++) {
            low += bytes[i];
            high += low;
        }
        low %= ADLER_MODULUS;
        high %= ADLER_MODULUS;
    }
    return high << 16 | low;
}

static uint32_t stated_checksum(fbx_span stream)
{
    uint32_t checksum = 0;
    for (size_t i = stream.size - CHECKSUM_SIZE; i < stream.size; i++) {
        checksum = checksum << 8 | (uint8_t)stream.bytes[i];
    }
    return checksum;
}

bool fbx_inflate(fbx_span stream, char *output, size_t size)
{
    if (stream.size < CHECKSUM_SIZE || stream.size > INT_MAX || size > INT_MAX) {
        return false;
    }
    return stbi_zlib_decode_buffer(output, (int)size, stream.bytes, (int)stream.size) ==
               (int)size &&
           adler32((const uint8_t *)output, size) == stated_checksum(stream);
}
