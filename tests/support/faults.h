/* An allocator that fails and a progress callback that cancels, each when its turn comes. */
#pragma once

#include "support/test.h"

/* A countdown triggers once, at the event that finds it at 0, and is negative from then on. */
enum { NEVER = -1 };

typedef struct test_heap {
    _Atomic long countdown;
    _Atomic long made;
    _Atomic long held;
} test_heap;

fln_context_desc heap_services(test_heap *heap, uint32_t threads);

/* A context of one thread. `heap` is reset, and must outlive it. */
fln_context *heap_context(test_heap *heap);

/* It also checks that each report has a stage and a fraction from 0 to 1. */
fln_progress cancelling_progress(long *countdown);
