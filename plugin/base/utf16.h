/* UTF-16, as some files hold their text. */
#pragma once

#include "base/buffer.h"
#include "base/memory.h"

/* Appends it as UTF-8. A lone surrogate passes through, for the reader to refuse or mend. */
void utf16_append(buffer *text, const unsigned char *bytes, size_t size, bool big_endian);

/* A file's bytes as text, by their byte order mark alone. UTF-16 is replaced by a UTF-8 copy in
 * `memory`, which still has its mark; all else stays. False if memory runs out. */
bool text_from_bytes(arena *memory, const char **bytes, size_t *size);
