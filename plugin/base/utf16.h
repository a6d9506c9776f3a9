/* UTF-16, as some files hold their text. */
#pragma once

#include "base/buffer.h"

/* Appends it as UTF-8. A lone surrogate passes through, for the reader to refuse or mend. */
void utf16_append(buffer *text, const unsigned char *bytes, size_t size, bool big_endian);
