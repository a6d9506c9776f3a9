#include "base/memory.h"

#include "base/context.h"
#include "platform/heap.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#if defined(__SANITIZE_ADDRESS__) || defined(FLOUNCE_SANITIZE)
/* A block for each request, so that the sanitizer sees an overrun. */
enum { SHARED_BLOCK_SIZE = 0 };
#else
enum { SHARED_BLOCK_SIZE = 16384 };
#endif

typedef struct arena_block {
    _Alignas(MEMORY_ALIGNMENT) struct arena_block *previous;
} arena_block;

static bool total_size(size_t count, size_t size, size_t *total)
{
    return !__builtin_mul_overflow(count, size, total) && *total <= SIZE_MAX / 4;
}

void *memory_allocate(const fln_context *context, size_t count, size_t size)
{
    size_t total = 0;
    if (!total_size(count, size, &total)) {
        return NULL;
    }
    total = total ? total : 1;
    if (context->host.allocate) {
        return context->host.allocate(context->host.user, total);
    }
    return heap_allocate(total, MEMORY_ALIGNMENT);
}

void memory_free(const fln_context *context, void *block)
{
    if (block && context->host.deallocate) {
        context->host.deallocate(context->host.user, block);
    } else {
        heap_free(block);
    }
}

static char *add_block(arena *memory, size_t size)
{
    arena_block *block = memory_allocate(memory->context, 1, sizeof *block + size);
    if (!block) {
        memory->failed = true;
        return NULL;
    }
    block->previous = memory->blocks;
    memory->blocks = block;
    return (char *)(block + 1);
}

void *arena_reserve(arena *memory, size_t count, size_t size)
{
    size_t total = 0;
    if (memory->failed || !total_size(count, size, &total)) {
        memory->failed = true;
        return NULL;
    }
    if (total >= SHARED_BLOCK_SIZE / 4) {
        return add_block(memory, total);
    }
    const size_t alignment = total >= MEMORY_ALIGNMENT ? MEMORY_ALIGNMENT : 16;
    size_t gap = -(uintptr_t)memory->next & (alignment - 1);
    if (!memory->next || gap + total > memory->room) {
        memory->next = add_block(memory, SHARED_BLOCK_SIZE);
        memory->room = SHARED_BLOCK_SIZE;
        gap = 0;
        if (!memory->next) {
            return NULL;
        }
    }
    char *taken = memory->next + gap;
    memory->next = taken + total;
    memory->room -= gap + total;
    return taken;
}

void *arena_allocate(arena *memory, size_t count, size_t size)
{
    char *taken = arena_reserve(memory, count, size);
    return taken ? memset(taken, 0, count * size) : NULL;
}

void *arena_copy(arena *memory, const void *source, size_t count, size_t size)
{
    char *taken = source ? arena_reserve(memory, count, size) : NULL;
    return taken ? memcpy(taken, source, count * size) : NULL;
}

char *arena_string(arena *memory, const char *text)
{
    return text ? arena_copy(memory, text, strlen(text) + 1, 1) : NULL;
}

char *arena_format(arena *memory, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = arena_reserve(memory, length < 0 ? SIZE_MAX : (size_t)length + 1, 1);
    if (text) {
        va_start(arguments, format);
        vsnprintf(text, (size_t)length + 1, format, arguments);
        va_end(arguments);
    }
    return text;
}

void arena_free(arena *memory)
{
    while (memory->blocks) {
        arena_block *block = memory->blocks;
        memory->blocks = block->previous;
        memory_free(memory->context, block);
    }
    *memory = (arena){.context = memory->context};
}
