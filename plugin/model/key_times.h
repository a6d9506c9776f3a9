/* Lists of key times, in seconds. */
#pragma once

#include <stddef.h>

void key_times_sort(double *times, size_t count);
