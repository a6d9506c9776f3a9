/* Particle time is counted in ticks, so that births and frames at the usual rates meet exactly. */
#pragma once

#include <stdint.h>

enum {
    TICKS_PER_SECOND = 144000,
    STEP_TICKS = TICKS_PER_SECOND / 60,
    STEPS_AT_ONCE = 8,             /* the most that a batch takes while it is in the cache */
    INSTANT_TICKS = STEP_TICKS / 4 /* how often births look at the character's pose */
};

#define TICK_SECONDS (1.0F / TICKS_PER_SECOND)

static inline int64_t ticks_from_seconds(double seconds)
{
    return (int64_t)(seconds * TICKS_PER_SECOND + 0.5);
}

static inline double seconds_from_ticks(int64_t ticks)
{
    return (double)ticks / TICKS_PER_SECOND;
}
