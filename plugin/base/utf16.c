#include "base/utf16.h"

#include "base/text.h"

#include <string.h>

static uint32_t utf16_unit(const unsigned char *bytes, bool big_endian)
{
    return (uint32_t)(big_endian ? bytes[0] << 8 | bytes[1] : bytes[1] << 8 | bytes[0]);
}

void utf16_append(buffer *text, const unsigned char *bytes, size_t size, bool big_endian)
{
    for (size_t at = 0; at + 1 < size; at += 2) {
        uint32_t point = utf16_unit(bytes + at, big_endian);
        const uint32_t next = at + 3 < size ? utf16_unit(bytes + at + 2, big_endian) : 0;
        if ((point & 0xFC00) == 0xD800 && (next & 0xFC00) == 0xDC00) {
            point = 0x10000 + ((point & 0x3FF) << 10 | (next & 0x3FF));
            at += 2;
        }
        char encoded[4];
        buffer_append(text, encoded, (size_t)(utf8_put(encoded, point) - encoded));
    }
}

bool text_from_bytes(arena *memory, const char **bytes, size_t *size)
{
    const bool big_endian = *size >= 2 && memcmp(*bytes, "\xFE\xFF", 2) == 0;
    if (!big_endian && (*size < 2 || memcmp(*bytes, "\xFF\xFE", 2) != 0)) {
        return true;
    }
    SCRATCH_BUFFER(text, memory->context);
    utf16_append(&text, (const unsigned char *)*bytes, *size, big_endian);
    const char *copy = text.failed ? NULL : arena_copy(memory, text.data, text.size + 1, 1);
    if (copy) {
        *bytes = copy;
        *size = text.size;
    }
    return copy != NULL;
}
