#include "support/faults.h"

#include "platform/heap.h"

static void *allocate(void *user, uint64_t bytes)
{
    test_heap *heap = user;
    void *block = heap->countdown-- == 0 ? NULL : heap_allocate(bytes, 64);
    if (!block) {
        return NULL;
    }
    heap->made++;
    heap->held++;
    return block;
}

static void deallocate(void *user, void *block)
{
    ((test_heap *)user)->held--;
    heap_free(block);
}

fln_context_desc heap_services(test_heap *heap, uint32_t threads)
{
    return (fln_context_desc){sizeof(fln_context_desc), threads, NULL, heap, allocate, deallocate};
}

fln_context *heap_context(test_heap *heap)
{
    *heap = (test_heap){.countdown = NEVER};
    const fln_context_desc desc = heap_services(heap, 1);
    fln_context *context = NULL;
    ASSERT_OK(api.context->create(&desc, &context, &test_error));
    return context;
}

static int32_t cancel_in_turn(void *countdown, const char *stage, double fraction)
{
    if (!stage || !*stage || !(fraction >= 0 && fraction <= 1)) {
        ck_abort_msg("progress of %g in stage \"%s\"", fraction, stage ? stage : "");
    }
    return (*(long *)countdown)-- == 0;
}

fln_progress cancelling_progress(long *countdown)
{
    return (fln_progress){cancel_in_turn, countdown};
}
