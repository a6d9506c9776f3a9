/* Work on a thread of its own, with progress and cancel. */
#pragma once

#include "viewer/state/host.h"

typedef struct job job;
typedef bool (*job_work)(void *data, const fln_progress *progress, fln_error *error);

typedef struct job_status {
    bool done;
    double fraction;
    double seconds; /* since it started */
    char stage[128];
} job_status;

/* `data` belongs to the job until job_finish. */
job *job_start(job_work work, void *data);
job_status job_poll(job *running);
void job_cancel(job *running);

/* Waits for the job, frees it and returns what its work did. `error` may be NULL. */
bool job_finish(job *running, fln_error *error);
