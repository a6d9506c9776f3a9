/* A growing run of bytes: text being written, or an array whose length is not yet known. */
#pragma once

#include "base/error.h"

/* Start one as `buffer text = {.context = context}`. After a failed allocation `failed` stays
 * set and appends do nothing. A zero byte always follows `data`, once it is not NULL. */
typedef struct buffer {
    const fln_context *context;
    char *data;
    size_t size;
    size_t capacity;
    bool failed;
} buffer;

/* Makes room for `size` more bytes. Reserve generously: untouched pages are free, copying is
 * not. */
bool buffer_reserve(buffer *bytes, size_t size);
/* Adds `size` uninitialised bytes and returns them, or NULL. */
void *buffer_extend(buffer *bytes, size_t size);
void buffer_append(buffer *bytes, const void *data, size_t size);
void buffer_text(buffer *bytes, const char *text);
void buffer_format(buffer *bytes, const char *format, ...) PRINTF_LIKE(2, 3);
/* Appends `fill` until the size is a multiple of `alignment`. */
void buffer_pad(buffer *bytes, size_t alignment, char fill);
void buffer_free(buffer *bytes);

/* A buffer that is freed when its scope ends. */
#define SCRATCH_BUFFER(name, owner)                                                                \
    __attribute__((cleanup(buffer_free))) buffer name = {.context = (owner)}
