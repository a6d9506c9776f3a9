#include "platform/heap.h"

#include <malloc.h>

void *heap_allocate(size_t size, size_t alignment)
{
    return _aligned_malloc(size, alignment);
}

void heap_free(void *block)
{
    _aligned_free(block);
}
