/* Shares a batch's jobs out among threads. */
#pragma once

#include "cli/batch/plan.h"

typedef enum schedule_mode {
    RUN_CHANGED,
    RUN_ALL,
    CHECK_ONLY /* finds each job's state from its record */
} schedule_mode;

typedef struct schedule {
    schedule_mode mode;
    uint32_t workers; /* 0: one per core */
    /* The jobs to check or run: `first`, and every `stride`th after it. */
    uint32_t first;
    uint32_t stride;
} schedule;

/* Sets the state of those jobs. A job that fails prints a warning, and the call succeeds. */
bool scheduler_run(session *run, plan *batch, const schedule *options);
