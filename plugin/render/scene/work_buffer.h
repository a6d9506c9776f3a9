/* Working memory that is kept from frame to frame, and only grows. */
#pragma once

#include "base/memory.h"

typedef struct work_buffer {
    void *data;
    size_t size;
} work_buffer;

/* Room for `count` items, and for a vector read or written at the last one. The contents are
 * undefined, but never uninitialised. NULL on failure. */
void *work_buffer_reserve(const fln_context *context, work_buffer *kept, size_t count, size_t size);
void work_buffer_free(const fln_context *context, work_buffer *kept);

#define WORK_BUFFER_FOR(context, kept, type, count)                                                \
    ((type *)work_buffer_reserve(context, kept, count, sizeof(type)))
