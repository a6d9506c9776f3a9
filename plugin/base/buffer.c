#include "base/buffer.h"

#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool buffer_reserve(buffer *bytes, size_t size)
{
    if (bytes->failed || size > SIZE_MAX / 4) {
        bytes->failed = true;
        return false;
    }
    const size_t needed = bytes->size + size + 1;
    if (needed <= bytes->capacity) {
        return true;
    }
    const size_t doubled = bytes->capacity ? 2 * bytes->capacity : 256;
    const size_t capacity = needed > doubled ? needed : doubled;
    char *data = memory_allocate(bytes->context, capacity, 1);
    if (!data) {
        bytes->failed = true;
        return false;
    }
    if (bytes->data) {
        memcpy(data, bytes->data, bytes->size);
        memory_free(bytes->context, bytes->data);
    }
    bytes->data = data;
    bytes->capacity = capacity;
    return true;
}

void *buffer_extend(buffer *bytes, size_t size)
{
    const bool fits = !bytes->failed && size < bytes->capacity - bytes->size;
    if (!fits && !buffer_reserve(bytes, size)) {
        return NULL;
    }
    char *added = bytes->data + bytes->size;
    added[size] = '\0';
    bytes->size += size;
    return added;
}

void buffer_append(buffer *bytes, const void *data, size_t size)
{
    void *added = buffer_extend(bytes, size);
    if (added && size) {
        memcpy(added, data, size);
    }
}

void buffer_text(buffer *bytes, const char *text)
{
    buffer_append(bytes, text, strlen(text));
}

void buffer_format(buffer *bytes, const char *format, ...)
{
    /* Most pieces fit the first guess, and are formatted once. */
    size_t room = 128;
    while (buffer_reserve(bytes, room)) {
        va_list arguments;
        va_start(arguments, format);
        const size_t length =
            (size_t)vsnprintf(bytes->data + bytes->size, room + 1, format, arguments);
        va_end(arguments);
        if (length <= room) {
            bytes->size += length;
            return;
        }
        bytes->data[bytes->size] = '\0';
        room = length;
    }
}

void buffer_pad(buffer *bytes, size_t alignment, char fill)
{
    const size_t gap = (alignment - bytes->size % alignment) % alignment;
    void *added = buffer_extend(bytes, gap);
    if (added) {
        memset(added, fill, gap);
    }
}

void buffer_free(buffer *bytes)
{
    memory_free(bytes->context, bytes->data);
    *bytes = (buffer){.context = bytes->context};
}
