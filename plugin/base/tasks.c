#include "base/tasks.h"

#include "base/context.h"
#include "base/thread_pool.h"
#include "platform/environment.h"

typedef struct task_queue {
    task_function task;
    void *data;
    uint32_t count;
    _Atomic uint64_t next;
} task_queue;

static void drain(void *data, uint32_t worker)
{
    OWN_FLOAT_MODE();
    OWN_LOCALE();
    task_queue *queue = data;
    uint64_t index = 0;
    while ((index = atomic_fetch_add(&queue->next, 1)) < queue->count) {
        queue->task(queue->data, (uint32_t)index, worker);
    }
}

void tasks_run(fln_context *context, uint32_t count, task_function task, void *data)
{
    const uint32_t workers = count < context->threads ? count : context->threads;
    if (workers <= 1) {
        for (uint32_t i = 0; i < count; i++) {
            task(data, i, 0);
        }
        return;
    }
    task_queue queue = {task, data, count, 0};
    if (context->pool) {
        thread_pool_share(context->pool, workers, drain, &queue);
    } else if (!atomic_exchange(&context->host_threads_busy, true)) {
        context->host.parallel_for(context->host.user, workers, drain, &queue);
        atomic_store(&context->host_threads_busy, false);
    } else {
        drain(&queue, 0);
    }
}
