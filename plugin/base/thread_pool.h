/* The worker threads of a context whose host gives no parallel_for. Other code uses tasks.h. */
#pragma once

#include <flounce/context.h>

typedef struct thread_pool thread_pool;

/* The pool has fewer threads if the system refuses some. */
thread_pool *thread_pool_create(const fln_context *context, uint32_t thread_count);
void thread_pool_destroy(const fln_context *context, thread_pool *pool);

/* Runs task(data, 0) on this thread, and task(data, 1), task(data, 2)... below `count` on as many
 * workers as come free before that returns. Waits for those that started. */
void thread_pool_share(thread_pool *pool, uint32_t count, fln_task task, void *data);
