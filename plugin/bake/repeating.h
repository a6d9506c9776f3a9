/* Where a clip that may repeat has got to. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

/* A clip's length comes from floats, and may be just off the time of its last frame. */
#define SEAM_SLACK_SECONDS 1e-4

typedef struct clip_place {
    uint32_t repeats; /* that are over */
    double time;      /* in the clip */
} clip_place;

/* With no `period` the clip holds its end. A seam belongs to the repeat that ends on it, so that
 * the last frame of a loop that travels is not back at the start. */
static inline clip_place clip_place_at(double duration, double period, double time)
{
    const bool ends_on_seam = period < duration + SEAM_SLACK_SECONDS;
    const double nudged = ends_on_seam ? time - SEAM_SLACK_SECONDS : time + SEAM_SLACK_SECONDS;
    const double repeats = period > 0 ? fmax(floor(nudged / period), 0) : 0;
    return (clip_place){(uint32_t)repeats, fmin(fmax(time - repeats * period, 0), duration)};
}
