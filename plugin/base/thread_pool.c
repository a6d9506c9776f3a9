#include "base/thread_pool.h"

#include "base/memory.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <unistd.h>

struct thread_pool {
    pthread_mutex_t lock;
    pthread_cond_t work_offered;
    pthread_cond_t work_finished;
    fln_task task; /* NULL while the pool is idle */
    void *data;
    uint32_t next_share;
    uint32_t share_count;
    uint32_t running;
    bool stopping;
    uint32_t thread_count;
    pthread_t threads[];
};

uint32_t processor_count(void)
{
#if defined(__linux__)
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return (uint32_t)CPU_COUNT(&allowed);
    }
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (uint32_t)online : 1;
}

static void *work(void *argument)
{
    thread_pool *pool = argument;
    pthread_mutex_lock(&pool->lock);
    while (!pool->stopping) {
        if (pool->next_share >= pool->share_count) {
            pthread_cond_wait(&pool->work_offered, &pool->lock);
            continue;
        }
        const uint32_t share = pool->next_share++;
        pool->running++;
        pthread_mutex_unlock(&pool->lock);
        pool->task(pool->data, share);
        pthread_mutex_lock(&pool->lock);
        if (--pool->running == 0) {
            pthread_cond_signal(&pool->work_finished);
        }
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

thread_pool *thread_pool_create(const fln_context *context, uint32_t thread_count)
{
    thread_pool *pool =
        memory_allocate(context, 1, sizeof *pool + thread_count * sizeof pool->threads[0]);
    if (!pool) {
        return NULL;
    }
    *pool = (thread_pool){.lock = PTHREAD_MUTEX_INITIALIZER,
                          .work_offered = PTHREAD_COND_INITIALIZER,
                          .work_finished = PTHREAD_COND_INITIALIZER};
    /* Workers inherit a full mask, so the host's signals go to the host's threads. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    while (pool->thread_count < thread_count &&
           pthread_create(&pool->threads[pool->thread_count], NULL, work, pool) == 0) {
        pool->thread_count++;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return pool;
}

void thread_pool_destroy(const fln_context *context, thread_pool *pool)
{
    if (!pool) {
        return;
    }
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->work_offered);
    pthread_mutex_unlock(&pool->lock);
    for (uint32_t i = 0; i < pool->thread_count; i++) {
        pthread_join(pool->threads[i], NULL);
    }
    pthread_cond_destroy(&pool->work_offered);
    pthread_cond_destroy(&pool->work_finished);
    pthread_mutex_destroy(&pool->lock);
    memory_free(context, pool);
}

static bool offer(thread_pool *pool, uint32_t count, fln_task task, void *data)
{
    pthread_mutex_lock(&pool->lock);
    const bool idle = !pool->task;
    if (idle) {
        pool->task = task;
        pool->data = data;
        pool->next_share = 1;
        pool->share_count = count;
    }
    pthread_mutex_unlock(&pool->lock);
    if (idle) {
        pthread_cond_broadcast(&pool->work_offered);
    }
    return idle;
}

static void withdraw(thread_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->share_count = 0;
    while (pool->running > 0) {
        pthread_cond_wait(&pool->work_finished, &pool->lock);
    }
    pool->task = NULL;
    pthread_mutex_unlock(&pool->lock);
}

void thread_pool_share(thread_pool *pool, uint32_t count, fln_task task, void *data)
{
    const bool offered = offer(pool, count, task, data);
    task(data, 0);
    if (offered) {
        withdraw(pool);
    }
}
