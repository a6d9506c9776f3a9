#include "cli/heap.h"

#include <jansson.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

static void *allocate_or_exit(size_t size)
{
    void *block = malloc(size);
    if (!block) {
        fputs("flounce: out of memory\n", stderr);
        _Exit(EXIT_FAILURE);
    }
    return block;
}

void heap_check_json(void)
{
    json_set_alloc_funcs(allocate_or_exit, free);
}

#if defined(__GLIBC__) && defined(MADV_HUGEPAGE) && !defined(FLOUNCE_SANITIZE)
#include <malloc.h>

enum { LARGE_PAGE = 2 << 20, PREPARED_SIZE = 5 * LARGE_PAGE };

/* Faulting small pages in is a tenth of a short bake. The thresholds keep the block in the heap
 * once it is freed, and are no higher than glibc would raise them by itself. */
void heap_prepare(void)
{
    mallopt(M_MMAP_THRESHOLD, PREPARED_SIZE + LARGE_PAGE);
    mallopt(M_TRIM_THRESHOLD, 2 * PREPARED_SIZE);
    char *block = malloc(PREPARED_SIZE);
    if (block) {
        const size_t gap = -(uintptr_t)block & (LARGE_PAGE - 1);
        madvise(block + gap, PREPARED_SIZE - LARGE_PAGE, MADV_HUGEPAGE);
    }
    free(block);
}

void heap_tidy(void)
{
    malloc_trim(0);
}
#else
void heap_prepare(void)
{
}

void heap_tidy(void)
{
}
#endif
