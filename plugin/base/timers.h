/* Calls and time for each stage, kept when the host asks for them. */
#pragma once

#include <flounce/core.h>

#include <stdatomic.h>

#define STAGES(X)                                                                                  \
    X(LOAD, "load")                                                                                \
    X(SAMPLE, "sample")                                                                            \
    X(JIGGLE, "jiggle")                                                                            \
    X(SKIN, "skin")                                                                                \
    X(PARTICLES, "particles")                                                                      \
    X(RENDER, "render")                                                                            \
    X(REPORT, "report")                                                                            \
    X(WRITE, "write")                                                                              \
    X(CLEANUP, "cleanup")

#define STAGE_ENUMERATOR(id, name) STAGE_##id,
typedef enum timed_stage { STAGES(STAGE_ENUMERATOR) STAGE_COUNT } timed_stage;

typedef struct stage_timer {
    _Atomic uint64_t calls;
    _Atomic uint64_t nanoseconds;
} stage_timer;

typedef struct running_timer {
    stage_timer *timer; /* NULL when timers are off */
    uint64_t start;
} running_timer;

const char *stage_name(timed_stage which);
running_timer timer_start(fln_context *context, timed_stage which);
void timer_stop(const running_timer *running);

/* Times the rest of the enclosing scope. */
#define TIME_STAGE(context, which)                                                                 \
    __attribute__((cleanup(timer_stop), unused)) const running_timer timer_##which =               \
        timer_start(context, which)
