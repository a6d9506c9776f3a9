#include "cli/batch/crew.h"

#include "cli/batch/worker.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { JOBS_BETWEEN_TRIMS = 16 };

typedef struct crew {
    session *run;
    plan *batch;
    const crew_orders *orders;
    size_t total;
    atomic_size_t next;
    atomic_size_t finished;
} crew;

typedef struct member {
    crew *team;
    worker tools;
    GThread *thread;
} member;

static void tell(terminal *screen, const job *work, const json_t *record)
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

static void set_state(job *work, const json_t *record, job_state if_sound)
{
    work->state = text_member(record, "error") ? JOB_FAILED : if_sound;
    work->below_quality = record_is_below_quality(record);
}

static void run_job(member *self, job *work, const digest *settings)
{
    terminal *screen = &self->team->run->terminal;
    session *own = &self->tools.run;
    json_t *record = record_new(work, settings);
    worker_run(&self->tools, work, record);
    /* A job that was interrupted has not failed. */
    if (!os_interrupt_signal() || !text_member(record, "error")) {
        tell(screen, work, record);
        if (record_save(own, self->team->batch, work, record)) {
            set_state(work, record, JOB_BAKED);
        } else {
            terminal_warn(screen, "%s", own->error.message);
        }
    }
    json_decref(record);
}

static void see_to(member *self, job *work)
{
    const crew *team = self->team;
    const crew_duty duty = team->orders->duty;
    const digest settings = digest_of_settings(work, team->run->api->context->version());
    json_t *earlier = duty == RUN_ALL ? NULL : record_load(team->batch, work);
    if (record_is_current(&self->tools.run, earlier, &settings)) {
        set_state(work, earlier, JOB_UNCHANGED);
    }
    if (duty == ONLY_LOOK && work->state == JOB_FAILED) {
        tell(&team->run->terminal, work, earlier);
    }
    json_decref(earlier);
    /* What made a job fail, such as a full disk, may have passed. */
    if (duty != ONLY_LOOK && work->state != JOB_UNCHANGED) {
        work->state = JOB_NOT_RUN;
        run_job(self, work, &settings);
    }
}

static void *take_jobs(void *data)
{
    member *self = data;
    crew *team = self->team;
    for (size_t turn; !os_interrupt_signal() && (turn = team->next++) < team->total;) {
        see_to(self, &team->batch->jobs[team->orders->first + turn * team->orders->stride]);
        const size_t finished = ++team->finished;
        if (finished % JOBS_BETWEEN_TRIMS == 0) {
            os_trim_heap();
        }
        char stage[64];
        snprintf(stage, sizeof stage, "%zu of %zu jobs", finished, team->total);
        terminal_progress(&team->run->terminal, stage, (double)finished / (double)team->total);
    }
    return NULL;
}

/* Where a thread cannot be started, the others take its share. */
static void work_together(member *members, size_t count)
{
    size_t started = 1;
    while (started < count &&
           (members[started].thread = g_thread_try_new(NULL, take_jobs, &members[started], NULL))) {
        started++;
    }
    take_jobs(&members[0]);
    while (--started > 0) {
        g_thread_join(members[started].thread);
    }
}

static bool hire_and_work(crew *team, size_t count, const arguments *common)
{
    member *members = calloc(count, sizeof *members);
    bool ready = members || session_fail(team->run, "out of memory");
    size_t opened = 0;
    for (; ready && opened < count; opened++) {
        worker *tools = &members[opened].tools;
        members[opened].team = team;
        ready = worker_open(tools, team->run->api, team->batch, common) ||
                session_fail(team->run, "%s", tools->run.error.message);
    }
    if (ready) {
        work_together(members, count);
    }
    terminal_clear_progress(&team->run->terminal);
    for (size_t index = 0; index < opened; index++) {
        worker_close(&members[index].tools);
    }
    free(members);
    return ready;
}

bool crew_work(session *run, plan *batch, const crew_orders *orders)
{
    if (orders->first >= batch->job_count) {
        return true;
    }
    crew team = {run, batch, orders, (batch->job_count - orders->first - 1) / orders->stride + 1};
    const uint32_t cores = run->api->context->threads(run->context);
    const size_t wanted = orders->workers > 0 ? orders->workers : cores;
    const size_t count = wanted < team.total ? wanted : team.total;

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
        hire_and_work(&team, count, &common);
    arguments_free(&common);
    return done && (!os_interrupt_signal() ||
                    session_fail(run, "interrupted; run it again to go on from here"));
}
