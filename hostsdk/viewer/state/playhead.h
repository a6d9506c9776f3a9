/* Where the timeline stands. Its frames are a bake's: each multiple of 1/fps, and the end. */
#pragma once

#include <stdbool.h>

typedef struct playhead {
    double time;
    double duration; /* of the last frame */
    double begin;    /* where a repeat starts */
    double period;   /* how long a repeat lasts */
    double fps;
    double speed;
    bool playing;
    bool repeats;
} playhead;

int playhead_last_frame(const playhead *head);
int playhead_frame(const playhead *head);
double playhead_frame_time(const playhead *head, int frame);

/* These two pause on a frame. A step past either end wraps if the playhead repeats. */
void playhead_seek(playhead *head, int frame);
void playhead_step(playhead *head, int frames);

/* Pausing goes to the nearest frame; playing from the end starts again. */
void playhead_set_playing(playhead *head, bool playing);

/* Returns whether it wrapped to the start. */
bool playhead_advance(playhead *head, double elapsed);
