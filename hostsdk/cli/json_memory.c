#include "cli/json_memory.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

static void *allocate_or_exit(size_t size)
{
    void *block = malloc(size);
    if (!block) {
        fputs("flounce: out of memory\n", stderr);
        _Exit(EXIT_FAILURE);
    }
    return block;
}

void exit_when_json_memory_fails(void)
{
    json_set_alloc_funcs(allocate_or_exit, free);
}
