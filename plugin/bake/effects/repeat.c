#include "bake/effects/repeat.h"

#include "bake/repeating.h"
#include "base/bounds.h"

#include <math.h>

enum { DEFAULT_FPS = 30 };

fln_clip *clip_repeat(const fln_clip *clip, double period, double seconds, fln_error *error)
{
    /* Keys fall on the clip's own frames in every repeat. */
    const double fps = clip->fps > 0 ? clip->fps : DEFAULT_FPS;
    const double each = fmax(round(period * fps), 1);
    const double keys = ceil(seconds / period * each - 1e-6) + 1;
    if (keys * clip->track_count > LIMIT_CLIP_KEYS) {
        fail(error, FLN_ERROR_LIMIT,
             "clip \"%s\": repeated for %g s it is past the limit of %u keys; write fewer seconds",
             clip->name, seconds, LIMIT_CLIP_KEYS);
        return NULL;
    }
    const uint32_t count = (uint32_t)keys;
    SCRATCH_ARENA(scratch, clip->base.context);
    double *times = ARENA_NEW(&scratch, double, count);
    fln_track *tracks = ARENA_NEW(&scratch, fln_track, clip->track_count);
    for (uint32_t i = 0; i < clip->track_count && !scratch.failed; i++) {
        const fln_track *source = &clip->tracks[i];
        float *values = ARENA_NEW(&scratch, float, (size_t)count * source->width);
        for (size_t key = 0; values && key < count; key++) {
            times[key] = fmin((double)key * period / each, seconds);
            track_sample(source, clip_place_at(clip->duration, period, times[key]).time,
                         &values[key * source->width]);
        }
        const bool steps = source->interpolation == FLN_INTERPOLATION_STEP;
        tracks[i] =
            (fln_track){sizeof *tracks,  source->bone,
                        source->channel, steps ? FLN_INTERPOLATION_STEP : FLN_INTERPOLATION_LINEAR,
                        source->width,   count,
                        times,           values};
    }
    const fln_clip_desc desc = {.size = sizeof desc,
                                .track_count = clip->track_count,
                                .name = arena_format(&scratch, "%s with particles", clip->name),
                                .tracks = tracks,
                                .duration = seconds,
                                .fps = clip->fps};
    if (scratch.failed) {
        fail_memory(error);
        return NULL;
    }
    return clip_create(clip->rig, &desc, error);
}
