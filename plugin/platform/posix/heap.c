#include "platform/heap.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

/* Streaming through a large block is about a tenth faster on huge pages. It is only advice. */
static void *with_huge_pages(void *block, size_t size)
{
#if defined(MADV_HUGEPAGE)
    const size_t page = 2 << 20;
    const size_t gap = -(uintptr_t)block & (page - 1);
    if (size >= 8 * page) {
        madvise((char *)block + gap, (size - gap) / page * page, MADV_HUGEPAGE);
    }
#else
    (void)size;
#endif
    return block;
}

void *heap_allocate(size_t size, size_t alignment)
{
    void *block = NULL;
    return posix_memalign(&block, alignment, size) == 0 ? with_huge_pages(block, size) : NULL;
}

void heap_free(void *block)
{
    free(block);
}
