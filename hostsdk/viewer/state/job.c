#include "viewer/state/job.h"

struct job {
    GThread *thread;
    job_work work;
    void *data;
    gint64 start;
    bool succeeded;
    fln_error error;
    GMutex lock; /* guards the rest */
    job_status status;
    bool cancelled;
};

static int32_t report(void *user, const char *stage, double fraction)
{
    job *running = user;
    g_mutex_lock(&running->lock);
    running->status.fraction = fraction;
    g_strlcpy(running->status.stage, stage, sizeof running->status.stage);
    const bool cancelled = running->cancelled;
    g_mutex_unlock(&running->lock);
    return cancelled;
}

static void *run(void *user)
{
    job *running = user;
    const fln_progress progress = {report, running};
    running->succeeded = running->work(running->data, &progress, &running->error);
    g_mutex_lock(&running->lock);
    running->status.done = true;
    g_mutex_unlock(&running->lock);
    return NULL;
}

job *job_start(job_work work, void *data)
{
    job *running = g_new(job, 1);
    *running = (job){.work = work, .data = data, .start = g_get_monotonic_time()};
    g_mutex_init(&running->lock);
    running->thread = g_thread_new("flounce-job", run, running);
    return running;
}

job_status job_poll(job *running)
{
    g_mutex_lock(&running->lock);
    job_status status = running->status;
    g_mutex_unlock(&running->lock);
    status.seconds = (double)(g_get_monotonic_time() - running->start) / G_USEC_PER_SEC;
    return status;
}

void job_cancel(job *running)
{
    g_mutex_lock(&running->lock);
    running->cancelled = true;
    g_mutex_unlock(&running->lock);
}

bool job_finish(job *running, fln_error *error)
{
    g_thread_join(running->thread);
    const bool succeeded = running->succeeded;
    if (error) {
        *error = running->error;
    }
    g_mutex_clear(&running->lock);
    g_free(running);
    return succeeded;
}
