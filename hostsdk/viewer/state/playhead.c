#include "viewer/state/playhead.h"

#include <math.h>

/* In frames: durations come from 32-bit key times. */
static const double FRAME_TOLERANCE = 1e-3;

int playhead_last_frame(const playhead *head)
{
    return (int)ceil(head->duration * head->fps - FRAME_TOLERANCE);
}

int playhead_frame(const playhead *head)
{
    const int last = playhead_last_frame(head);
    return head->time >= head->duration ? last : (int)fmin(round(head->time * head->fps), last);
}

double playhead_frame_time(const playhead *head, int frame)
{
    return frame >= playhead_last_frame(head) ? head->duration : fmax(frame / head->fps, 0);
}

void playhead_seek(playhead *head, int frame)
{
    head->playing = false;
    head->time = playhead_frame_time(head, frame);
}

void playhead_step(playhead *head, int frames)
{
    const int count = playhead_last_frame(head) + 1;
    const int frame = playhead_frame(head) + frames;
    playhead_seek(head, head->repeats ? (frame % count + count) % count : frame);
}

void playhead_set_playing(playhead *head, bool playing)
{
    if (!playing) {
        playhead_seek(head, playhead_frame(head));
    } else if (head->time >= head->duration) {
        head->time = 0;
    }
    head->playing = playing;
}

bool playhead_advance(playhead *head, double elapsed)
{
    if (!head->playing || head->duration <= 0) {
        return false;
    }
    head->time += elapsed * head->speed;
    if (!head->repeats && head->time >= head->duration) {
        playhead_seek(head, playhead_last_frame(head));
    }
    const double period = head->period > 0 ? head->period : head->duration;
    const bool goes_round = head->repeats && head->time >= head->begin + period;
    if (goes_round) {
        head->time = head->begin + fmod(head->time - head->begin, period);
    }
    return goes_round;
}
