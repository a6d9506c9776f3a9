#include "importer/helper/quick_heap.h"

#include "base/process.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

enum { REGION_SIZE = 32 << 20, LARGEST_BLOCK = 2 << 20, JSON_ALIGNMENT = 8 };

/* jansson's hooks take no argument to carry these in. */
static char *region;
static size_t region_used;

static void *take(size_t size, size_t alignment)
{
    const size_t start = (region_used + alignment - 1) & ~(alignment - 1);
    if (region && size <= LARGEST_BLOCK && start + size < REGION_SIZE) {
        region_used = start + size;
        return region + start;
    }
    void *block = NULL;
    return posix_memalign(&block, alignment, size) == 0 ? block : NULL;
}

static void give_back(void *block)
{
    if (!region || (uintptr_t)block - (uintptr_t)region >= REGION_SIZE) {
        free(block);
    }
}

/* The process is ours, so no reader need check a JSON value. */
static void *take_for_json(size_t size)
{
    void *block = take(size, JSON_ALIGNMENT);
    if (!block) {
        fputs("out of memory", stderr);
        _Exit(1);
    }
    return block;
}

static void *take_for_context(void *user, uint64_t size)
{
    (void)user;
    return take(size, MEMORY_ALIGNMENT);
}

static void give_back_for_context(void *user, void *block)
{
    (void)user;
    give_back(block);
}

fln_context *quick_heap_context(fln_error *error)
{
    const fln_context_desc desc = {.size = sizeof desc,
                                   .threads = 1,
                                   .allocate = take_for_context,
                                   .deallocate = give_back_for_context};
    region = process_take_large_pages(REGION_SIZE);
    json_set_alloc_funcs(take_for_json, give_back);
    return context_create(&desc, error);
}
