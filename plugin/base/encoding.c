#include "base/encoding.h"

#include <iconv.h>
#include <string.h>

#define UTF8_MARK "\xEF\xBB\xBF"
#define SURROGATE "\xED\xA0\x80"

static bool starts_with(const char *bytes, size_t size, const char *mark)
{
    return size >= strlen(mark) && memcmp(bytes, mark, strlen(mark)) == 0;
}

decoded_text text_from_utf16(arena *memory, const char *bytes, size_t size, bool big_endian)
{
    size_t room = size / 2 * 3;
    char *text = ARENA_NEW(memory, char, room + 1);
    iconv_t decoder = iconv_open("UTF-8", big_endian ? "UTF-16BE" : "UTF-16LE");
    if ((intptr_t)decoder == -1) {
        memory->failed = true;
        return (decoded_text){""};
    }
    char *from = (char *)bytes;
    char *to = text;
    while (text && iconv(decoder, &from, &size, &to, &room) == (size_t)-1 && size >= 2) {
        memcpy(to, SURROGATE, sizeof SURROGATE - 1);
        to += strlen(SURROGATE);
        room -= strlen(SURROGATE);
        from += 2;
        size -= 2;
    }
    iconv_close(decoder);
    return text ? (decoded_text){text, (size_t)(to - text)} : (decoded_text){""};
}

decoded_text text_from_bytes(arena *memory, const char *bytes, size_t size)
{
    const bool big_endian = starts_with(bytes, size, "\xFE\xFF");
    decoded_text text = big_endian || starts_with(bytes, size, "\xFF\xFE")
                            ? text_from_utf16(memory, bytes, size, big_endian)
                            : (decoded_text){bytes, size};
    text.mark_size = starts_with(text.bytes, text.size, UTF8_MARK) ? strlen(UTF8_MARK) : 0;
    return text;
}
