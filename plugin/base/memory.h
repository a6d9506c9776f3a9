/* Memory from the host's allocator: single blocks, and arenas for things with one lifetime. */
#pragma once

#include <flounce/core.h>

#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum { MEMORY_ALIGNMENT = 64 };

/* Uninitialised and aligned to MEMORY_ALIGNMENT; NULL on failure or overflow. */
void *memory_allocate(const fln_context *context, size_t count, size_t size);
void memory_free(const fln_context *context, void *block);

/* Start one as `arena scratch = {.context = context}`. A failed request returns NULL and sets
 * `failed` for good, so that a run of requests needs one check. */
typedef struct arena {
    const fln_context *context;
    struct arena_block *blocks;
    char *next;
    size_t room;
    bool failed;
} arena;

/* Zeroed. Aligned to MEMORY_ALIGNMENT if at least that large, else to 16. A count of 0 gives a
 * valid pointer. */
void *arena_allocate(arena *memory, size_t count, size_t size);
/* The same, but uninitialised, so that pages which are never written use no memory. */
void *arena_reserve(arena *memory, size_t count, size_t size);
void *arena_copy(arena *memory, const void *source, size_t count, size_t size);
char *arena_string(arena *memory, const char *text);
char *arena_format(arena *memory, const char *format, ...) __attribute__((format(printf, 2, 3)));
void arena_free(arena *memory);

#define ARENA_NEW(memory, type, count) ((type *)arena_allocate(memory, count, sizeof(type)))
/* A NULL source gives NULL, and is no failure. */
#define ARENA_COPY(memory, source, count) arena_copy(memory, source, count, sizeof *(source))

/* An arena that is freed when its scope ends. */
#define SCRATCH_ARENA(name, owner)                                                                 \
    __attribute__((cleanup(arena_free))) arena name = {.context = (owner)}
