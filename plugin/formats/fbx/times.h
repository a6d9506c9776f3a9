/* Sets of times within a take, counted in seconds from its start. */
#pragma once

#include "formats/fbx/take.h"

#include <flounce/clip.h>

/* Wider than the rounding of exporters' times, and than a float's step in a clip of a minute. */
#define FBX_SAME_TIME_SECONDS 2e-5

typedef struct fbx_times {
    uint32_t count;
    double *values; /* rising, from 0 to the take's duration */
} fbx_times;

/* These append doubles to `times`. Frames are counted from the take's start and, if that falls
 * between two, from the timeline's too. */
void fbx_times_add_frames(buffer *times, const fbx_take *take);
/* Every 1/`fps` seconds, through the time `anchor`. */
void fbx_times_add_even(buffer *times, const fbx_take *take, double fps, double anchor);
/* The frames, and every step of the solver. */
void fbx_times_add_samples(buffer *times, const fbx_take *take);
/* The keys that lie between frames, and both sides of each step. */
void fbx_times_add_keys(buffer *times, const fbx_take *take, const fbx_channel *channel);

/* The keys of a clip's track, which may be NULL, and the near side of each of its steps. */
void fbx_times_add_track(buffer *times, const fln_track *track);

/* Sorts what was added, joins near neighbours, and adds both ends of the take. */
bool fbx_times_finish(buffer *times, const fbx_take *take, arena *memory, fbx_times *result,
                      fln_error *error);
