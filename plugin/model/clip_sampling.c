#include "model/clip.h"

#include "model/transform.h"

#include <string.h>

/* Files hold times as floats, so frame 7 at 30 fps lies a little to one side of 7/30. A stepped
 * key this near counts as reached. */
static const double STEP_SLACK = 2e-6;

/* The last key at or before `time`, which lies within the track. */
static uint32_t key_before(const fln_track *track, double time)
{
    const double *times = track->times;
    uint32_t low = 0;
    uint32_t high = track->key_count - 1;
    /* Keys are nearly always evenly spaced. */
    const double share = (time - times[0]) / (times[high] - times[0]);
    const uint32_t guess = share < 1 ? (uint32_t)(share * high) : 0;
    if (guess < high && times[guess] <= time && time < times[guess + 1]) {
        return guess;
    }
    while (high - low > 1) {
        const uint32_t middle = low + (high - low) / 2;
        if (times[middle] <= time) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

static const float *key_value(const fln_track *track, size_t key)
{
    const bool cubic = track->interpolation == FLN_INTERPOLATION_CUBIC;
    return track->values + (cubic ? 3 * key + 1 : key) * track->width;
}

static void blend_cubic(const fln_track *track, uint32_t key, float t, float *value)
{
    const float span = (float)(track->times[key + 1] - track->times[key]);
    const float *from = key_value(track, key);
    const float *to = key_value(track, key + 1);
    const float *leaving = from + track->width;
    const float *arriving = to - track->width;
    const float to_share = t * t * (3 - 2 * t);
    const float leaving_share = span * t * (t - 1) * (t - 1);
    const float arriving_share = span * t * t * (t - 1);
    for (uint32_t i = 0; i < track->width; i++) {
        value[i] = (1 - to_share) * from[i] + to_share * to[i] + leaving_share * leaving[i] +
                   arriving_share * arriving[i];
    }
    if (track->channel == FLN_CHANNEL_ROTATION) {
        quat_normalize(value);
    }
}

static void blend_linear(const fln_track *track, uint32_t key, float t, float *value)
{
    const float *from = key_value(track, key);
    const float *to = key_value(track, key + 1);
    if (track->channel == FLN_CHANNEL_ROTATION) {
        quat_slerp(from, to, t, value);
        return;
    }
    for (uint32_t i = 0; i < track->width; i++) {
        value[i] = from[i] + (to[i] - from[i]) * t;
    }
}

void track_sample(const fln_track *track, double time, float *value)
{
    const bool stepped = track->interpolation == FLN_INTERPOLATION_STEP;
    const uint32_t last = track->key_count - 1;
    if (stepped) {
        time += STEP_SLACK * (1 + fabs(time) / 16);
    }
    const bool within = time > track->times[0] && time < track->times[last];
    const uint32_t key = within ? key_before(track, time) : time >= track->times[last] ? last : 0;
    if (!within || stepped) {
        memcpy(value, key_value(track, key), track->width * sizeof *value);
        return;
    }
    const double *times = track->times + key;
    const float t = (float)((time - times[0]) / (times[1] - times[0]));
    if (track->interpolation == FLN_INTERPOLATION_CUBIC) {
        blend_cubic(track, key, t, value);
    } else {
        blend_linear(track, key, t, value);
    }
}

void track_apply(const fln_track *track, double time, fln_transform *pose)
{
    fln_transform *transform = &pose[track->bone];
    if (track->channel == FLN_CHANNEL_TRANSLATION) {
        track_sample(track, time, transform->translation);
    } else if (track->channel == FLN_CHANNEL_ROTATION) {
        track_sample(track, time, transform->rotation);
    } else if (track->channel == FLN_CHANNEL_SCALE) {
        track_sample(track, time, transform->scale);
    }
}

void clip_sample(const fln_clip *clip, double time, fln_transform *pose)
{
    for (uint32_t bone = 0; bone < clip->rig->bone_count; bone++) {
        pose[bone] = clip->rig->rest[bone];
    }
    for (uint32_t i = 0; i < clip->track_count; i++) {
        track_apply(&clip->tracks[i], time, pose);
    }
}
