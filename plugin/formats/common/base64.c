#include "formats/common/base64.h"

#include <string.h>

static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

char *base64_decode(arena *memory, const char *text, size_t *size)
{
    int8_t values[UINT8_MAX + 1];
    memset(values, -1, sizeof values);
    for (int8_t i = 0; DIGITS[i]; i++) {
        values[(uint8_t)DIGITS[i]] = i;
    }
    const size_t length = strcspn(text, "=");
    char *bytes = ARENA_NEW(memory, char, length / 4 * 3 + 3);
    uint32_t pending = 0;
    uint32_t bits = 0;
    *size = 0;
    for (size_t i = 0; bytes && i < length; i++) {
        if (values[(uint8_t)text[i]] < 0) {
            return NULL;
        }
        pending = pending << 6 | (uint8_t)values[(uint8_t)text[i]];
        bits += 6;
        if (bits >= 8) {
            bits -= 8;
            bytes[(*size)++] = (char)(pending >> bits);
        }
    }
    return bytes;
}

void base64_encode(buffer *text, const void *bytes, size_t size)
{
    const uint8_t *given = bytes;
    char *out = buffer_extend(text, (size + 2) / 3 * 4);
    for (size_t i = 0; out && i < size; i += 3) {
        const size_t count = size - i < 3 ? size - i : 3;
        uint32_t group = 0;
        for (size_t k = 0; k < count; k++) {
            group |= (uint32_t)given[i + k] << (16 - 8 * k);
        }
        memset(out, '=', 4);
        for (size_t k = 0; k <= count; k++) {
            out[k] = DIGITS[group >> (18 - 6 * k) & 63];
        }
        out += 4;
    }
}
