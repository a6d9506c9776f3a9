/* Base64, as data URIs use it. */
#pragma once

#include "base/buffer.h"
#include "base/memory.h"

/* NULL if `text` is not base64, or if `memory` failed. */
char *base64_decode(arena *memory, const char *text, size_t *size);
void base64_encode(buffer *text, const void *bytes, size_t size);
