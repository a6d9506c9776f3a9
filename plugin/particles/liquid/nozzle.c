#include "particles/liquid/nozzle.h"

#include <math.h>

#define PI 3.14159265358979323846

enum { HALVINGS = 40 };

/* The liquid that is born at the emitter's busiest, and how far the first of it moves meanwhile. */
typedef struct outflow {
    double volume;
    double travel;
} outflow;

/* What is born in a tenth of a second, or in a burst that takes less. */
static outflow outflow_of(const effect_rules *rules, const schedule *births)
{
    const effect_settings *settings = rules->settings;
    const double size = rules->size.value;
    if (!births) {
        return (outflow){settings->born_from.count * size * size * size, 0};
    }
    const int64_t longest = TICKS_PER_SECOND / 10;
    const uint32_t count = schedule_most_within(births, longest);
    int64_t window = longest;
    while (window > 0 && schedule_most_within(births, window / 2) == count) {
        window /= 2;
    }
    /* Liquid that is only dropped clears its own size at this mean speed. */
    const double falling = sqrt(v3_length(v3_splat(settings->gravity)) * size / 2);
    const double speed = fmax(rules->speed * (1 - settings->speed_variation / 2), falling);
    return (outflow){count * size * size * size, speed * seconds_from_ticks(window)};
}

/* The volume that a box with a margin sweeps as the liquid leaves it. */
static double room_in_box(const effect_rules *rules, double margin, double travel)
{
    const vvec3 way = v3_normalize(v3_splat(rules->settings->direction));
    const double x = rules->box[0] + margin;
    const double y = rules->box[1] + margin;
    const double z = rules->box[2] + margin;
    return x * y * z +
           travel * (fabsf(way.x) * y * z + fabsf(way.y) * x * z + fabsf(way.z) * x * y);
}

static void widen_box(effect_rules *rules, outflow flow)
{
    double margin = 0;
    double stride = cbrt(flow.volume);
    for (int i = 0; i < HALVINGS; i++) {
        margin += room_in_box(rules, margin + stride, flow.travel) < flow.volume ? stride : 0;
        stride /= 2;
    }
    for (int axis = 0; axis < 3; axis++) {
        rules->box[axis] += (float)margin;
    }
}

void nozzle_fit(effect_rules *rules, const schedule *births)
{
    const outflow flow = outflow_of(rules, births);
    if (v3_length(v3_splat(rules->box)) > 0) {
        widen_box(rules, flow);
        return;
    }
    const double ball = cbrt(flow.volume * 3 / (4 * PI));
    const double disc = flow.travel > 0 ? sqrt(flow.volume / (PI * flow.travel)) : INFINITY;
    /* A jet that is wider than its whole volume would be as a ball is no jet. */
    const double whole =
        births ? ball * cbrt(births->count * pow(rules->size.value, 3) / flow.volume) : ball;
    rules->nozzle_is_ball = !(disc < whole);
    rules->nozzle_radius = (float)(rules->nozzle_is_ball ? ball : disc);
}
