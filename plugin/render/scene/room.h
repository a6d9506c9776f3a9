/* Working memory that is kept from frame to frame, and only grows. */
#pragma once

#include "base/memory.h"

typedef struct room {
    void *data;
    size_t size;
} room;

/* Room for `count` items, and for a vector read or written at the last one. The contents are
 * undefined, but never uninitialised. NULL on failure. */
void *room_reserve(const fln_context *context, room *kept, size_t count, size_t size);
void room_free(const fln_context *context, room *kept);

#define ROOM_FOR(context, kept, type, count)                                                       \
    ((type *)room_reserve(context, kept, count, sizeof(type)))
