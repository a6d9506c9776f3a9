#include "base/progress_tracker.h"

#include "base/tasks.h"

enum { TICKS_PER_REPORT = 256 };

static bool report(progress_tracker *tracker, double fraction, fln_error *error)
{
    shared_progress *shared = tracker->shared;
    const uint64_t reached = (uint64_t)(fraction * (double)tracker->total);
    if (reached > tracker->counted) {
        shared->done += reached - tracker->counted;
        tracker->counted = reached;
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

void progress_begin_stage(progress_tracker *tracker, double end)
{
    tracker->stage_begin = tracker->stage_end;
    tracker->stage_end = end;
}

bool progress_slow_tick(progress_tracker *tracker, double stage_fraction, fln_error *error)
{
    const double length = tracker->stage_end - tracker->stage_begin;
    return report(tracker, tracker->stage_begin + length * stage_fraction, error);
}

bool progress_tick(progress_tracker *tracker, double stage_fraction, fln_error *error)
{
    return tracker->calls++ % TICKS_PER_REPORT != 0 ||
           progress_slow_tick(tracker, stage_fraction, error);
}

bool progress_finish(progress_tracker *tracker, fln_error *error)
{
    return report(tracker, 1, error);
}

static int32_t report_part(void *user, const char *stage, double fraction)
{
    const progress_part *part = user;
    return !progress_report(part->whole, stage, part->begin + part->share * fraction,
                            &(fln_error){0});
}

fln_progress progress_of_part(progress_part *part)
{
    return (fln_progress){report_part, part};
}
