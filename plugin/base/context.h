/* The `base` room has what every other room needs: memory, errors, tasks, text, JSON and SIMD
 * lanes. The context holds the host's services, through which they all work. */
#pragma once

#include "base/error.h"
#include "base/isa.h"
#include "base/timers.h"
#include "platform/threads.h"

#include <flounce/context.h>

#include <stdatomic.h>

struct fln_context {
    fln_context_desc host;
    atomic_uint references;
    isa_level isa;
    uint32_t threads;
    struct thread_pool *pool;      /* NULL with one thread or the host's parallel_for */
    atomic_bool host_threads_busy; /* the host's parallel_for may not be reentrant */
    mutex lock;
    struct solver_batch *solver_batches; /* of its solvers; used under the lock */
    struct prop_source *prop_sources;    /* likewise */
    stage_timer timers[STAGE_COUNT];
};

fln_context *context_create(const fln_context_desc *desc, fln_error *error);
fln_context *context_retain(fln_context *context);
void context_release(fln_context *context);

void context_lock(fln_context *context);
void context_unlock(fln_context *context);

void context_warn(const fln_context *context, const char *format, ...) PRINTF_LIKE(2, 3);
void context_note(const fln_context *context, const char *format, ...) PRINTF_LIKE(2, 3);
