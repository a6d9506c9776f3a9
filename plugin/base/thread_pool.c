#include "base/thread_pool.h"

#include "base/memory.h"
#include "platform/threads.h"

struct thread_pool {
    mutex lock;
    condition work_offered;
    condition work_finished;
    fln_task task; /* NULL while the pool is idle */
    void *data;
    uint32_t next_share;
    uint32_t share_count;
    uint32_t running;
    bool stopping;
    uint32_t thread_count;
    thread threads[];
};

static void work(void *argument)
{
    thread_pool *pool = argument;
    mutex_lock(&pool->lock);
    while (!pool->stopping) {
        if (pool->next_share >= pool->share_count) {
            condition_wait(&pool->work_offered, &pool->lock);
            continue;
        }
        const uint32_t share = pool->next_share++;
        pool->running++;
        mutex_unlock(&pool->lock);
        pool->task(pool->data, share);
        mutex_lock(&pool->lock);
        if (--pool->running == 0) {
            condition_wake_all(&pool->work_finished);
        }
    }
    mutex_unlock(&pool->lock);
}

thread_pool *thread_pool_create(const fln_context *context, uint32_t thread_count)
{
    thread_pool *pool =
        memory_allocate(context, 1, sizeof *pool + thread_count * sizeof pool->threads[0]);
    if (!pool) {
        return NULL;
    }
    *pool = (thread_pool){0};
    mutex_init(&pool->lock);
    condition_init(&pool->work_offered);
    condition_init(&pool->work_finished);
    while (pool->thread_count < thread_count &&
           thread_start(&pool->threads[pool->thread_count], work, pool)) {
        pool->thread_count++;
    }
    return pool;
}

void thread_pool_destroy(const fln_context *context, thread_pool *pool)
{
    if (!pool) {
        return;
    }
    mutex_lock(&pool->lock);
    pool->stopping = true;
    condition_wake_all(&pool->work_offered);
    mutex_unlock(&pool->lock);
    for (uint32_t i = 0; i < pool->thread_count; i++) {
        thread_join(&pool->threads[i]);
    }
    condition_destroy(&pool->work_offered);
    condition_destroy(&pool->work_finished);
    mutex_destroy(&pool->lock);
    memory_free(context, pool);
}

static bool offer(thread_pool *pool, uint32_t count, fln_task task, void *data)
{
    mutex_lock(&pool->lock);
    const bool idle = !pool->task;
    if (idle) {
        pool->task = task;
        pool->data = data;
        pool->next_share = 1;
        pool->share_count = count;
    }
    mutex_unlock(&pool->lock);
    if (idle) {
        condition_wake_all(&pool->work_offered);
    }
    return idle;
}

static void withdraw(thread_pool *pool)
{
    mutex_lock(&pool->lock);
    pool->share_count = 0;
    while (pool->running > 0) {
        condition_wait(&pool->work_finished, &pool->lock);
    }
    pool->task = NULL;
    mutex_unlock(&pool->lock);
}

void thread_pool_share(thread_pool *pool, uint32_t count, fln_task task, void *data)
{
    const bool offered = offer(pool, count, task, data);
    task(data, 0);
    if (offered) {
        withdraw(pool);
    }
}
