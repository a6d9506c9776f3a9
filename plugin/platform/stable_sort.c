#include "platform/stable_sort.h"

#include <stdlib.h>
#include <string.h>

enum { INSERTED_ITEMS = 8 };

typedef int (*comparison)(const void *first, const void *second);

static void insertion_sort(char *items, size_t count, size_t size, comparison compare)
{
    for (size_t next = 1; next < count; next++) {
        for (char *at = items + next * size; at > items && compare(at - size, at) > 0; at -= size) {
            for (size_t byte = 0; byte < size; byte++) {
                const char held = at[byte];
                at[byte] = (at - size)[byte];
                (at - size)[byte] = held;
            }
        }
    }
}

/* `spare` has room for half of the items. Without it the sort is slow, and still right. */
static void merge_sort(char *items, size_t count, size_t size, comparison compare, char *spare)
{
    if (count <= INSERTED_ITEMS || !spare) {
        insertion_sort(items, count, size, compare);
        return;
    }
    const size_t half = count / 2;
    char *right = items + half * size;
    merge_sort(items, half, size, compare, spare);
    merge_sort(right, count - half, size, compare, spare);
    char *left = memcpy(spare, items, half * size);
    const char *end = items + count * size;
    for (char *to = items; left < spare + half * size; to += size) {
        char **from = right < end && compare(left, right) > 0 ? &right : &left;
        memcpy(to, *from, size);
        *from += size;
    }
}

void stable_sort(void *items, size_t count, size_t size, comparison compare)
{
    char *spare = count > INSERTED_ITEMS ? malloc(count / 2 * size) : NULL;
    merge_sort(items, count, size, compare, spare);
    free(spare);
}

/* glibc's own is a merge sort. */
#if !defined(__GLIBC__)
void qsort(void *items, size_t count, size_t size, comparison compare)
{
    stable_sort(items, count, size, compare);
}
#endif
