#include "particles/state/emission.h"

#include <math.h>
#include <stdlib.h>

/* A stretch of the emission over which the rate changes evenly. */
typedef struct ramp {
    double start;
    double rate;
    double slope;
    double births;
} ramp;

double emission_seconds(const effect_settings *settings)
{
    const curve *rate = &settings->rate;
    return settings->duration > 0 || rate->count == 0 ? settings->duration
                                                      : fmax(rate->points[rate->count - 1].x, 0);
}

/* The ramp that ends at a key. One more follows the last key. */
static ramp ramp_before(const effect_settings *settings, uint32_t key)
{
    const curve *rate = &settings->rate;
    const curve_point from = rate->points[key > 0 ? key - 1 : 0];
    const curve_point to = rate->points[key < rate->count ? key : key - 1];
    const double start = key > 0 ? fmax(from.x, 0) : 0;
    const double end = fmin(key < rate->count ? to.x : INFINITY, emission_seconds(settings));
    const double length = fmax(end - start, 0);
    const double slope = to.x > from.x ? ((double)to.y - from.y) / ((double)to.x - from.x) : 0;
    const double first = from.y + slope * (start - from.x);
    return (ramp){start, first, slope, (first + slope * length / 2) * length};
}

double emission_count(const effect_settings *settings)
{
    if (settings->rate.count == 0) {
        return settings->count;
    }
    double births = 0;
    for (uint32_t key = 0; key <= settings->rate.count; key++) {
        births += ramp_before(settings, key).births;
    }
    return round(births);
}

/* The clock stops before the largest tick, so a birth that is put there never happens. */
static int32_t listed_tick(double ticks)
{
    return (int32_t)fmin(ticks, INT32_MAX);
}

/* Particle n is born when the area under the rate passes n. */
static void list_rate(const effect_settings *settings, int32_t *ticks, uint32_t count)
{
    double before = 0;
    uint32_t number = 0;
    for (uint32_t key = 0; key <= settings->rate.count; key++) {
        const ramp part = ramp_before(settings, key);
        for (; number < count && number < before + part.births; number++) {
            const double area = number - before;
            const double rate = sqrt(fmax(part.rate * part.rate + 2 * part.slope * area, 0));
            const double seconds = part.start + (area > 0 ? 2 * area / (part.rate + rate) : 0);
            ticks[number] = listed_tick(round(seconds * TICKS_PER_SECOND));
        }
        before += part.births;
    }
}

static int compare_ticks(const void *first, const void *second)
{
    return *(const int32_t *)first - *(const int32_t *)second;
}

static void repeat_burst(const effect_settings *settings, int32_t *ticks, size_t count)
{
    const size_t total = count * settings->bursts;
    const double interval = (double)ticks_from_seconds(settings->burst_interval);
    bool in_order = true;
    for (size_t i = count; i < total; i++) {
        ticks[i] = listed_tick(ticks[i - count] + interval);
        in_order &= ticks[i] >= ticks[i - 1];
    }
    if (!in_order) {
        qsort(ticks, total, sizeof *ticks, compare_ticks);
    }
}

bool emission_plan(schedule *births, arena *memory, const fln_recipe *recipe,
                   const effect_settings *settings, fln_error *error)
{
    const bool has_rate = settings->rate.count > 0;
    if (has_rate && emission_seconds(settings) == 0) {
        return recipe_fail(recipe, &settings->place, "rate", error,
                           "a rate needs time to run; give a `duration`, or keys such as "
                           "[[0, 500], [2, 0]]");
    }
    const uint32_t count = (uint32_t)emission_count(settings);
    const schedule even = {count, 0, ticks_from_seconds(settings->duration)};
    *births = even;
    births->start = ticks_from_seconds(settings->start);
    if (!has_rate && settings->bursts == 1) {
        return true;
    }
    int32_t *ticks = ARENA_NEW(memory, int32_t, (size_t)count * settings->bursts);
    if (!ticks) {
        return fail_memory(error);
    }
    if (has_rate) {
        list_rate(settings, ticks, count);
    }
    for (uint32_t i = 0; !has_rate && i < count; i++) {
        ticks[i] = (int32_t)schedule_birth(&even, i);
    }
    repeat_burst(settings, ticks, count);
    *births = (schedule){count * settings->bursts, births->start, .ticks = ticks, .each = 1};
    return true;
}
