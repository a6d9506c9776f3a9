#include "bake/motion/watch.h"

#include "base/tasks.h"

enum { TICKS_PER_REPORT = 256 };

static bool report(watch *watcher, double fraction, fln_error *error)
{
    shared_progress *shared = watcher->shared;
    const uint64_t reached = (uint64_t)(fraction * (double)watcher->total);
    if (reached > watcher->counted) {
        shared->done += reached - watcher->counted;
        watcher->counted = reached;
    }
    if (shared->stopped) {
        return fail(error, FLN_ERROR_CANCELLED, "cancelled");
    }
    if (thread_identity() == shared->caller &&
        !progress_report(shared->host, "baking", (double)shared->done / (double)shared->total,
                         error)) {
        shared->stopped = true;
        return false;
    }
    return true;
}

void watch_begin_stage(watch *watcher, double end)
{
    watcher->stage_begin = watcher->stage_end;
    watcher->stage_end = end;
}

bool watch_tick(watch *watcher, double stage_fraction, fln_error *error)
{
    const double length = watcher->stage_end - watcher->stage_begin;
    return watcher->calls++ % TICKS_PER_REPORT != 0 ||
           report(watcher, watcher->stage_begin + length * stage_fraction, error);
}

bool watch_finish(watch *watcher, fln_error *error)
{
    return report(watcher, 1, error);
}
