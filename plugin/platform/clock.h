/* A monotonic clock. */
#pragma once

#include <stdint.h>

uint64_t clock_nanoseconds(void);
