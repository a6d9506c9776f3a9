/* A sort that keeps equal items in their order: merge sort. */
#pragma once

#include <stddef.h>

/* Takes the arguments of qsort, and stands in for it where the C library's would reorder equal
 * items, so that every system gives the same result. */
void stable_sort(void *items, size_t count, size_t size,
                 int (*compare)(const void *first, const void *second));
