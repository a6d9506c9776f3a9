#include "base/timers.h"

#include "base/context.h"
#include "platform/clock.h"

#define STAGE_NAME(id, name) name,

const char *stage_name(timed_stage which)
{
    static const char *const names[] = {STAGES(STAGE_NAME)};
    return names[which];
}

running_timer timer_start(fln_context *context, timed_stage which)
{
    if (!(context->host.flags & FLN_CONTEXT_TIMERS)) {
        return (running_timer){0};
    }
    return (running_timer){&context->timers[which], clock_nanoseconds()};
}

void timer_stop(const running_timer *running)
{
    if (running->timer) {
        atomic_fetch_add(&running->timer->nanoseconds, clock_nanoseconds() - running->start);
        atomic_fetch_add(&running->timer->calls, 1);
    }
}
