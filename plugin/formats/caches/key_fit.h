/* Picks linear keys for a track whose samples arrive one frame at a time, and holds none of them.
 * This is swinging-door compression: it keeps a ball of the slopes from the last key that pass near
 * every sample since, and sets a key when none is left. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct track_key {
    uint32_t frame;
    float value[4]; /* a narrower track leaves the rest 0 */
} track_key;

/* Starts zeroed. */
typedef struct key_fit {
    bool started;
    track_key key;    /* the last that was set */
    track_key sample; /* the last that was added */
    float slope[4];   /* the middle of the ball */
    float leeway;     /* its radius */
} key_fit;

/* Each returns whether it has set a new `key`. The track passes within `tolerance` of the sample.
 */
bool key_fit_add(key_fit *fit, const track_key *sample, float tolerance);
bool key_fit_finish(key_fit *fit);
