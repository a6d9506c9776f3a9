#include "platform/heap.h"

#include <stdlib.h>

void *heap_allocate(size_t size, size_t alignment)
{
    void *block = NULL;
    return posix_memalign(&block, alignment, size) == 0 ? block : NULL;
}

void heap_free(void *block)
{
    free(block);
}
