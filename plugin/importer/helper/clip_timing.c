#include "importer/helper/clip_timing.h"

#include "base/memory.h"

#include <math.h>

static const double USUAL_RATES[] = {
    24, 25, 30, 48, 50, 60, 72, 90, 100, 120, 24000 / 1001., 30000 / 1001., 60000 / 1001.};
/* In frames. Exporters round times to floats, or to a few decimals. */
static const double FRAME_SLACK = 0.005;

static double shortest_gap(const fln_clip_desc *clip)
{
    double shortest = INFINITY;
    for (const fln_track *track = clip->tracks; track < clip->tracks + clip->track_count; track++) {
        for (uint32_t key = 1; key < track->key_count; key++) {
            const double gap = track->times[key] - track->times[key - 1];
            shortest = gap < shortest ? gap : shortest;
        }
    }
    return shortest;
}

static bool keys_lie_on_frames(const fln_clip_desc *clip, double fps)
{
    for (const fln_track *track = clip->tracks; track < clip->tracks + clip->track_count; track++) {
        for (uint32_t key = 0; key < track->key_count; key++) {
            const double frame = track->times[key] * fps;
            if (!(fabs(frame - rint(frame)) <= FRAME_SLACK)) {
                return false;
            }
        }
    }
    return true;
}

/* Sparse keys fit many rates, so some pair of keys must be one frame apart. */
static double find_rate(const fln_clip_desc *clip)
{
    const double gap = shortest_gap(clip);
    for (size_t i = 0; i < COUNT_OF(USUAL_RATES); i++) {
        const double fps = USUAL_RATES[i];
        if (fabs(gap * fps - 1) <= 2 * FRAME_SLACK && keys_lie_on_frames(clip, fps)) {
            return fps;
        }
    }
    return 0;
}

void time_clip_by_keys(fln_clip_desc *clip)
{
    double first = INFINITY;
    double last = -INFINITY;
    for (uint32_t index = 0; index < clip->track_count; index++) {
        const fln_track *track = &clip->tracks[index];
        first = fmin(first, track->times[0]);
        last = fmax(last, track->times[track->key_count - 1]);
    }
    if (!(first <= last)) {
        return;
    }
    for (const fln_track *track = clip->tracks; track < clip->tracks + clip->track_count; track++) {
        for (uint32_t key = 0; key < track->key_count; key++) {
            ((double *)track->times)[key] -= first;
        }
    }
    clip->start = first;
    clip->duration = last - first;
    clip->fps = find_rate(clip);
}
