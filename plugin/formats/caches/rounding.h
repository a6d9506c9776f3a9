/* Rounding to powers of two, which leaves floats with zero bits that compress well. */
#pragma once

#include <math.h>

/* The largest power of two that is at most `limit`, or 0. */
static inline float power_below(float limit)
{
    int exponent = 0;
    return frexpf(limit, &exponent) > 0 ? ldexpf(0.5F, exponent) : 0;
}

/* `step` is a power of two, or 0 to keep the value. */
static inline float round_to_step(float value, float step)
{
    return step > 1e-20F ? rintf(value / step) * step : value;
}

/* Changes a value by at most 0.4%, and by at most half of `step`. */
static inline float round_size(float value, float step)
{
    return round_to_step(value, power_below(fminf(value / 128, step)));
}
