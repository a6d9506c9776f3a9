#include "cli/batch/scheduler.h"

#include "cli/batch/worker.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct scheduler {
    session *run;
    plan *batch;
    const schedule *options;
    size_t total;
    atomic_size_t next;
    atomic_size_t finished;
} scheduler;

typedef struct worker_thread {
    scheduler *shared;
    worker runner;
    GThread *thread;
} worker_thread;

static void print_messages(terminal *screen, const job *work, const json_t *record)
{
    static const char lead[] = "warning: ";
    for (const char *line = text_member(record, "messages"); line && *line;) {
        const int length = (int)strcspn(line, "\n");
        if (strncmp(line, lead, strlen(lead)) == 0) {
            terminal_warn(screen, "%.*s", length - (int)strlen(lead), line + strlen(lead));
        }
        line += length + (line[length] == '\n');
    }
    const char *error = text_member(record, "error");
    if (error) {
        terminal_warn(screen, "%s failed: %s", job_path(work, "output", NULL).text, error);
    }
}

static void set_state(job *work, const json_t *record, job_state on_success)
{
    work->state = text_member(record, "error") ? JOB_FAILED : on_success;
    work->below_quality = record_is_below_quality(record);
}

static void run_job(worker_thread *self, job *work, const digest *settings)
{
    terminal *screen = &self->shared->run->terminal;
    session *own = &self->runner.run;
    json_t *record = record_new(work, settings);
    worker_run(&self->runner, work, record);
    /* A job that was interrupted has not failed. */
    if (!os_interrupt_signal() || !text_member(record, "error")) {
        print_messages(screen, work, record);
        if (record_save(own, self->shared->batch, work, record)) {
            set_state(work, record, JOB_BAKED);
        } else {
            terminal_warn(screen, "%s", own->error.message);
        }
    }
    json_decref(record);
}

static void check_or_run(worker_thread *self, job *work)
{
    const scheduler *shared = self->shared;
    const schedule_mode mode = shared->options->mode;
    const digest settings = digest_of_settings(work, shared->run->api->context->version());
    json_t *earlier = mode == RUN_ALL ? NULL : record_load(shared->batch, work);
    if (record_is_current(&self->runner.run, earlier, &settings)) {
        set_state(work, earlier, JOB_UNCHANGED);
    }
    if (mode == CHECK_ONLY && work->state == JOB_FAILED) {
        print_messages(&shared->run->terminal, work, earlier);
    }
    json_decref(earlier);
    /* A failed job runs again, as the cause, such as a full disk, may be gone. */
    if (mode != CHECK_ONLY && work->state != JOB_UNCHANGED) {
        work->state = JOB_NOT_RUN;
        run_job(self, work, &settings);
    }
}

static void *run_queue(void *data)
{
    worker_thread *self = data;
    scheduler *shared = self->shared;
    for (size_t turn; !os_interrupt_signal() && (turn = shared->next++) < shared->total;) {
        check_or_run(self,
                     &shared->batch->jobs[shared->options->first + turn * shared->options->stride]);
        const size_t finished = ++shared->finished;
        char stage[64];
        snprintf(stage, sizeof stage, "%zu of %zu jobs", finished, shared->total);
        terminal_progress(&shared->run->terminal, stage, (double)finished / (double)shared->total);
    }
    return NULL;
}

/* Where a thread cannot be started, the others take its share. */
static void run_threads(worker_thread *threads, size_t count)
{
    size_t started = 1;
    while (started < count &&
           (threads[started].thread = g_thread_try_new(NULL, run_queue, &threads[started], NULL))) {
        started++;
    }
    run_queue(&threads[0]);
    while (--started > 0) {
        g_thread_join(threads[started].thread);
    }
}

static bool run_workers(scheduler *shared, size_t count, const arguments *common)
{
    worker_thread *threads = calloc(count, sizeof *threads);
    bool ready = threads || session_fail(shared->run, "out of memory");
    size_t opened = 0;
    for (; ready && opened < count; opened++) {
        worker *runner = &threads[opened].runner;
        threads[opened].shared = shared;
        ready = worker_open(runner, shared->run->api, shared->batch, common) ||
                session_fail(shared->run, "%s", runner->run.error.message);
    }
    if (ready) {
        run_threads(threads, count);
    }
    terminal_clear_progress(&shared->run->terminal);
    for (size_t index = 0; index < opened; index++) {
        worker_close(&threads[index].runner);
    }
    free(threads);
    return ready;
}

bool scheduler_run(session *run, plan *batch, const schedule *options)
{
    if (options->first >= batch->job_count) {
        return true;
    }
    scheduler shared = {run, batch, options,
                        (batch->job_count - options->first - 1) / options->stride + 1};
    const uint32_t cores = run->api->context->threads(run->context);
    const size_t wanted = options->workers > 0 ? options->workers : cores;
    const size_t count = wanted < shared.total ? wanted : shared.total;

    /* With fewer jobs than cores, each job gets several. */
    char threads[16];
    snprintf(threads, sizeof threads, "%zu", cores > count ? cores / count : 1);
    const char *const words[] = {"--threads", threads, "--isa",
                                 run->api->context->isa(run->context), "--stats"};
    const int word_count = arguments_count(run->arguments, "--stats") > 0 ? 5 : 4;
    arguments common;
    const bool done =
        arguments_parse(word_count, words, (const option *const[]){common_options, NULL}, &common,
                        &run->error) &&
        run_workers(&shared, count, &common);
    arguments_free(&common);
    return done && (!os_interrupt_signal() ||
                    session_fail(run, "interrupted; run it again to go on from here"));
}
