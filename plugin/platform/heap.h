/* Memory for a context whose host gives no allocator. */
#pragma once

#include <stddef.h>

/* NULL on failure. */
void *heap_allocate(size_t size, size_t alignment);
void heap_free(void *block);
