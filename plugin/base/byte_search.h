/* Searching bytes that may hold zeros. */
#pragma once

#include <stdbool.h>
#include <string.h>

/* `part` is not empty. */
static inline bool bytes_contain(const char *bytes, size_t size, const char *part, size_t length)
{
    const char *end = bytes + size;
    for (const char *at = bytes; (size_t)(end - at) >= length; at++) {
        at = memchr(at, part[0], (size_t)(end - at) - length + 1);
        if (!at || memcmp(at, part, length) == 0) {
            return at != NULL;
        }
    }
    return false;
}
