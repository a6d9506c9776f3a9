/* Shares a batch's jobs out among threads. */
#pragma once

#include "cli/batch/plan.h"

typedef enum crew_duty {
    RUN_CHANGED,
    RUN_ALL,
    ONLY_LOOK /* finds each job's state from its record */
} crew_duty;

typedef struct crew_orders {
    crew_duty duty;
    uint32_t workers; /* 0: one per core */
    /* The jobs to see to: `first`, and every `stride`th after it. */
    uint32_t first;
    uint32_t stride;
} crew_orders;

/* Sets the state of those jobs. A job that fails is told of, and is no failure of the call. */
bool crew_work(session *run, plan *batch, const crew_orders *orders);
