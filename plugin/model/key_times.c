#include "model/key_times.h"

#include <stdlib.h>

static int compare_times(const void *first, const void *second)
{
    const double a = *(const double *)first;
    const double b = *(const double *)second;
    return (a > b) - (a < b);
}

void key_times_sort(double *times, size_t count)
{
    qsort(times, count, sizeof *times, compare_times);
}
