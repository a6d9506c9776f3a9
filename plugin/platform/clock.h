/* Time that only runs forward. */
#pragma once

#include <stdint.h>

uint64_t clock_nanoseconds(void);
