/* Runs independent tasks on the context's threads or the host's. */
#pragma once

#include "platform/threads.h"

#include <flounce/core.h>

/* `worker` is below the context's thread count, and no two tasks of one run share it at the same
 * time: use it to pick scratch memory, never to decide a result. */
typedef void (*task_function)(void *data, uint32_t index, uint32_t worker);

/* Runs task(data, i, worker) for each i below count, and returns when all are done. While the
 * threads are busy, as inside another task, the caller does all the work. Allocates nothing. */
void tasks_run(fln_context *context, uint32_t count, task_function task, void *data);
