/* Progress and cancellation for work that several threads share. Only the thread that entered the
 * plugin calls the host; the others read `stopped`. */
#pragma once

#include "base/error.h"

#include <stdatomic.h>

typedef struct shared_progress {
    const fln_progress *host;
    uintptr_t caller;
    uint64_t total;
    _Atomic uint64_t done;
    atomic_bool stopped;
} shared_progress;

/* One task's progress. Its work is `total` units, in stages that each take a share of them. */
typedef struct progress_tracker {
    shared_progress *shared;
    uint64_t total;
    uint64_t counted;
    double stage_begin;
    double stage_end;
    uint32_t calls;
} progress_tracker;

/* The next stage runs until the task is `end` done, from 0 to 1. */
void progress_begin_stage(progress_tracker *tracker, double end);

/* Cheap enough to call for every step. False, with FLN_ERROR_CANCELLED, if the work is to stop. */
bool progress_tick(progress_tracker *tracker, double stage_fraction, fln_error *error);
/* The same for steps of a millisecond or more: the host is called every time. */
bool progress_slow_tick(progress_tracker *tracker, double stage_fraction, fln_error *error);
bool progress_finish(progress_tracker *tracker, fln_error *error);

/* A share of some work, which reports as if it were the whole. */
typedef struct progress_part {
    const fln_progress *whole; /* may be NULL */
    double begin, share;
} progress_part;

fln_progress progress_of_part(progress_part *part);
