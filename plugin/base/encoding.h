/* Bytes become UTF-8 text, by iconv. A failure sets `failed` in the arena. */
#pragma once

#include "base/memory.h"

typedef struct decoded_text {
    const char *bytes;
    size_t size;
    size_t mark_size; /* of the byte order mark that `bytes` starts with, or 0 */
} decoded_text;

/* Goes by the byte order mark alone. UTF-16 becomes a copy in `memory`, and all else stays. */
decoded_text text_from_bytes(arena *memory, const char *bytes, size_t size);

/* A zero byte follows the copy. A lone surrogate becomes bytes that are not UTF-8, for the reader
 * to refuse or mend. */
decoded_text text_from_utf16(arena *memory, const char *bytes, size_t size, bool big_endian);
