#include "effects/repeat.h"

#include "base/bounds.h"
#include "model/timeline/section.h"

#include <math.h>
#include <string.h>

static void write_key(const fln_track *source, const fln_transform *pose, double clip_time,
                      float *value)
{
    const fln_transform *local = &pose[source->bone];
    const float *const channels[] = {local->translation, local->rotation, local->scale};
    if (source->channel == FLN_CHANNEL_MORPH) {
        track_sample(source, clip_time, value);
    } else {
        memcpy(value, channels[source->channel], source->width * sizeof *value);
    }
}

fln_clip *clip_repeat(const playback *play, double seconds, fln_error *error)
{
    const fln_clip *clip = play->result;
    /* Keys fall on the clip's own frames in every repeat. */
    const double fps = clip_frame_rate(clip);
    const double frame =
        play->period > 0 ? play->period / fmax(round(play->period * fps), 1) : 1 / fps;
    const double keys = ceil(seconds / frame - 1e-6) + 1;
    if (keys * clip->track_count > LIMIT_CLIP_KEYS) {
        fail(error, FLN_ERROR_LIMIT,
             "clip \"%s\": repeated for %g s it is past the limit of %u keys; write fewer seconds",
             clip->name, seconds, LIMIT_CLIP_KEYS);
        return NULL;
    }
    const uint32_t count = (uint32_t)keys;
    SCRATCH_ARENA(scratch, clip->base.context);
    double *times = ARENA_NEW(&scratch, double, count);
    fln_transform *pose = ARENA_NEW(&scratch, fln_transform, clip->rig->bone_count);
    fln_track *tracks = ARENA_NEW(&scratch, fln_track, clip->track_count);
    float **values = ARENA_NEW(&scratch, float *, clip->track_count);
    for (uint32_t i = 0; i < clip->track_count && !scratch.failed; i++) {
        const fln_track *source = &clip->tracks[i];
        values[i] = ARENA_NEW(&scratch, float, (size_t)count * source->width);
        const bool steps = source->interpolation == FLN_INTERPOLATION_STEP;
        tracks[i] =
            (fln_track){sizeof *tracks,  source->bone,
                        source->channel, steps ? FLN_INTERPOLATION_STEP : FLN_INTERPOLATION_LINEAR,
                        source->width,   count,
                        times,           values[i]};
    }
    for (size_t key = 0; key < count && !scratch.failed; key++) {
        times[key] = fmin((double)key * frame, seconds);
        playback_sample(play, clip, times[key], pose);
        const double clip_time = playback_place(play, times[key]).time;
        for (uint32_t i = 0; i < clip->track_count; i++) {
            write_key(&clip->tracks[i], pose, clip_time, values[i] + key * tracks[i].width);
        }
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
