#include "model/wind.h"

#include "model/transform.h"
#include "recipe/keys.h"

/* Shorter loops would have more cycles than an integer can count. */
#define SHORTEST_PERIOD 1e-6
/* Added to the seed, for noise that does not follow the gusts. */
#define OTHER_SEED 0x632BE5ABU

static double time_in_loop(double time, double period)
{
    return period > 0 ? time - period * floor(time / period) : time;
}

wind_settings wind_at_time(const wind_settings *wind, double time, double period)
{
    wind_settings now = *wind;
    keys_apply(&now, time_in_loop(time, period));
    return now;
}

/* Of a keyed frequency, its integral, so that a change of rate is no jump in phase. In a loop, at
 * the nearest rate that fits a whole number of times, and at least once. */
static double cycles_by(const wind_settings *wind, const float *frequency, double time,
                        double period)
{
    const keyed_value *keys = keys_of(wind, frequency);
    const double in_period = keys ? keyed_area(keys, period) : *frequency * period;
    if (period < SHORTEST_PERIOD || in_period <= 0) {
        return keys ? keyed_area(keys, time) : time * *frequency;
    }
    const double passes =
        keys ? floor(time / period) + keyed_area(keys, time_in_loop(time, period)) / in_period
             : time / period;
    return passes * fmax(1, round(in_period));
}

static float random_level(uint32_t seed, int64_t cell)
{
    uint32_t bits = (uint32_t)cell * 0x9E3779B1U + seed * 0x85EBCA77U + 0x27D4EB2FU;
    bits = (bits ^ bits >> 16) * 0x7FEB352DU;
    bits = (bits ^ bits >> 15) * 0x846CA68BU;
    return (float)((bits ^ bits >> 16) >> 8) / (1 << 23) - 1;
}

/* Value noise from -1 to 1. It rises and falls in a cycle, so there are two levels to each. */
static float smooth_noise(const wind_settings *wind, uint32_t seed, const float *frequency,
                          double time, double period)
{
    const double position = 2 * cycles_by(wind, frequency, time, period);
    const int64_t wrap = period > 0 ? llround(2 * cycles_by(wind, frequency, period, period)) : 0;
    int64_t cell = (int64_t)floor(position);
    int64_t next = cell + 1;
    const float t = (float)(position - (double)cell);
    if (wrap > 0) {
        cell = (cell % wrap + wrap) % wrap;
        next = (cell + 1) % wrap;
    }
    return glm_lerp(random_level(seed, cell), random_level(seed, next), glm_smooth(t));
}

/* The horizontal vector perpendicular to the wind, of the same length. */
static void across(vec3 velocity, vec3 side)
{
    glm_vec3_cross(GLM_YUP, velocity, side);
    if (glm_vec3_norm2(side) <= 1e-6F * glm_vec3_norm2(velocity)) {
        glm_vec3_copy(GLM_XUP, side);
    }
    glm_vec3_scale_as(side, glm_vec3_norm(velocity), side);
}

/* Turns `velocity` within a cone, and `side` along with it. */
static void veer(const wind_settings *wind, double time, double period, vec3 velocity, vec3 side)
{
    vec3 axes[2];
    vec3 axis = {0};
    glm_vec3_normalize_to(velocity, axes[0]);
    glm_vec3_normalize_to(side, axes[1]);
    glm_vec3_cross(axes[0], axes[1], axes[0]);
    for (uint32_t i = 0; i < 2; i++) {
        const uint32_t seed = wind->seed + (i + 1) * OTHER_SEED;
        glm_vec3_muladds(axes[i],
                         smooth_noise(wind, seed, &wind->direction_noise_frequency, time, period),
                         axis);
    }
    const float angle = glm_rad(wind->direction_noise) * fminf(glm_vec3_norm(axis), 1);
    glm_vec3_rotate(velocity, angle, axis);
    glm_vec3_rotate(side, angle, axis);
}

/* Before sway, gusts and ripple. */
static void steady_wind(const wind_settings *wind, double time, double period, vec3 velocity,
                        vec3 side)
{
    glm_vec3_scale((float *)wind->velocity,
                   curve_at(&wind->strength, (float)time_in_loop(time, period)), velocity);
    across(velocity, side);
    if (wind->direction_noise > 0) {
        veer(wind, time, period, velocity, side);
    }
}

void wind_velocity(const wind_settings *wind, double time, double period, float velocity[3])
{
    const wind_settings now = wind_at_time(wind, time, period);
    wind = &now;
    vec3 steady;
    vec3 side;
    steady_wind(wind, time, period, steady, side);
    const double sway = sin(2 * GLM_PI * cycles_by(wind, &wind->sway_frequency, time, period));
    glm_vec3_scale(steady,
                   1 + wind->gust *
                           smooth_noise(wind, wind->seed, &wind->gust_frequency, time, period),
                   velocity);
    glm_vec3_muladds(side, wind->sway * (float)sway, velocity);
}

void wind_ripple(const wind_settings *wind, double time, double period, float amplitude[3],
                 float *phase)
{
    const wind_settings now = wind_at_time(wind, time, period);
    wind = &now;
    vec3 steady;
    vec3 side;
    steady_wind(wind, time, period, steady, side);
    /* Partly along the wind and partly across it, so that it shows however the chain hangs. */
    glm_vec3_add(steady, side, amplitude);
    glm_vec3_scale(amplitude, wind->ripple * (float)GLM_SQRT1_2, amplitude);
    const double cycles = cycles_by(wind, &wind->ripple_frequency, time, period);
    *phase = (float)(cycles - floor(cycles));
}

bool wind_is_still(const wind_settings *wind)
{
    return wind->velocity[0] == 0 && wind->velocity[1] == 0 && wind->velocity[2] == 0;
}
