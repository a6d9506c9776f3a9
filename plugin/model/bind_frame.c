/* Poses are compared by the sum of the angles between their bones' own rotations. The first frame
 * is a bind pose if it is much nearer to the rest pose than the second is, the clip leaves it in
 * one jump, and never comes back. It need not equal the rest pose: a T-pose may have been
 * retargeted to a character that is modelled in an A-pose. */
#include "model/bind_frame.h"

#include "model/bake_history.h"
#include "model/transform.h"

#include <math.h>

enum { MOST_FRAMES_COMPARED = 240 };
#define LEAST_JUMP_RADIANS 0.15
#define NEARER_TO_REST 0.6
#define NEVER_BACK 0.5
/* The jump is this many times the next frame's motion, or else that many times any frame's. */
#define OVER_NEXT_FRAME 4.0
#define OVER_ANY_FRAME 1.5

static bool is_turning(const fln_track *track)
{
    return track->channel == FLN_CHANNEL_ROTATION && track->key_count > 1;
}

/* A time of NAN stands for the rest pose. */
static double angle_between(const fln_clip *clip, double first_time, double second_time)
{
    double sum = 0;
    for (uint32_t index = 0; index < clip->track_count; index++) {
        const fln_track *track = &clip->tracks[index];
        if (!is_turning(track)) {
            continue;
        }
        fln_transform first = clip->rig->rest[track->bone];
        float second[4];
        if (!isnan(first_time)) {
            track_sample(track, first_time, first.rotation);
        }
        track_sample(track, second_time, second);
        sum += quat_angle(first.rotation, second);
    }
    return sum;
}

bool clip_starts_with_bind_frame(const fln_clip *clip, double frame)
{
    /* A baked swing can start with a jump of its own. */
    clip = clip_unbaked(clip);
    if (clip->source_had_bind_frame) {
        return true;
    }
    const double later_frames = round(clip->duration / frame) - 1;
    const double jump = angle_between(clip, 0, frame);
    if (later_frames < 1 || jump < LEAST_JUMP_RADIANS ||
        angle_between(clip, NAN, 0) > NEARER_TO_REST * angle_between(clip, NAN, frame)) {
        return false;
    }
    const uint32_t count = (uint32_t)fmin(later_frames, MOST_FRAMES_COMPARED);
    double fastest = 0;
    for (uint32_t index = 1; index <= count; index++) {
        const double time = (1 + floor(later_frames * index / count)) * frame;
        if (angle_between(clip, 0, time) < NEVER_BACK * jump) {
            return false;
        }
        fastest = fmax(fastest, angle_between(clip, time - frame, time));
    }
    const double next = angle_between(clip, frame, 2 * frame);
    return jump > OVER_NEXT_FRAME * next || jump > OVER_ANY_FRAME * fmax(fastest, next);
}
