#include "formats/caches/key_fit.h"

#include <math.h>

/* Returns how far the slope toward a sample is from the middle of the ball. */
static float slope_offset(const key_fit *fit, const track_key *sample, float offset[4])
{
    const float frames = (float)(sample->frame - fit->key.frame);
    float sum = 0;
    for (int i = 0; i < 4; i++) {
        offset[i] = (sample->value[i] - fit->key.value[i]) / frames - fit->slope[i];
        sum += offset[i] * offset[i];
    }
    return sqrtf(sum);
}

/* Keeps the largest ball inside both its own and the sample's. False if they do not meet. */
static bool narrow_slopes(key_fit *fit, const track_key *sample, float tolerance)
{
    float offset[4];
    const float distance = slope_offset(fit, sample, offset);
    const float radius = tolerance / (float)(sample->frame - fit->key.frame);
    if (distance > fit->leeway + radius) {
        return false;
    }
    if (distance + fit->leeway <= radius) {
        return true;
    }
    const bool is_inside = distance + radius <= fit->leeway;
    const float share = is_inside ? 1 : (distance + fit->leeway - radius) / (2 * distance);
    fit->leeway = is_inside ? radius : (fit->leeway + radius - distance) / 2;
    for (int i = 0; i < 4; i++) {
        fit->slope[i] += share * offset[i];
    }
    return true;
}

/* On the last sample, or as near to it as the earlier ones allow. */
static void set_key(key_fit *fit)
{
    float offset[4];
    const float distance = slope_offset(fit, &fit->sample, offset);
    const float excess = distance > fit->leeway ? 1 - fit->leeway / distance : 0;
    const float frames = (float)(fit->sample.frame - fit->key.frame);
    *fit =
        (key_fit){.started = true, .key = fit->sample, .sample = fit->sample, .leeway = INFINITY};
    for (int i = 0; i < 4; i++) {
        fit->key.value[i] -= excess * offset[i] * frames;
    }
}

bool key_fit_add(key_fit *fit, const track_key *sample, float tolerance)
{
    if (!fit->started) {
        *fit = (key_fit){.started = true, .key = *sample, .sample = *sample, .leeway = INFINITY};
        return true;
    }
    const bool bends = !narrow_slopes(fit, sample, tolerance);
    if (bends) {
        set_key(fit);
        narrow_slopes(fit, sample, tolerance);
    }
    fit->sample = *sample;
    return bends;
}

/* A track holds its last key, so one that ends at rest needs no more. */
bool key_fit_finish(key_fit *fit)
{
    const float *slope = fit->slope;
    const float speed = sqrtf(slope[0] * slope[0] + slope[1] * slope[1] + slope[2] * slope[2] +
                              slope[3] * slope[3]);
    if (speed <= fit->leeway) {
        return false;
    }
    set_key(fit);
    return true;
}
