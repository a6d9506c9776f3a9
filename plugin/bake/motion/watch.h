/* Progress and cancelling for work that several threads share. Only the thread that entered the
 * plugin talks to the host; the others learn from it that they are to stop. */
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

/* One task's view. Its work is `total` units, in stages that each take a share of them. */
typedef struct watch {
    shared_progress *shared;
    uint64_t total;
    uint64_t counted;
    double stage_begin;
    double stage_end;
    uint32_t calls;
} watch;

/* The next stage runs until the task is `end` done, from 0 to 1. */
void watch_begin_stage(watch *watcher, double end);

/* Cheap enough to call for every step. False, with FLN_ERROR_CANCELLED, if the work is to stop. */
bool watch_tick(watch *watcher, double stage_fraction, fln_error *error);
bool watch_finish(watch *watcher, fln_error *error);
