#include "formats/fbx/curve.h"

#include <math.h>

/* Exporters round frame times, and a step on a frame must still count as reached there. */
#define STEP_SLACK_SECONDS 1e-5

enum { BISECTIONS = 40 };

static double bezier(double start, double first, double second, double end, double t)
{
    const double rest = 1 - t;
    return rest * rest * (rest * start + 3 * t * first) + t * t * (3 * rest * second + t * end);
}

/* Weighted handles bend the time axis too. Weights up to 1 keep it rising. */
static double parameter_at(const fbx_key *from, const fbx_key *to, double share)
{
    double low = 0;
    double high = 1;
    if (!(from->flags & (FBX_KEY_WEIGHTED_RIGHT | FBX_KEY_WEIGHTED_NEXT_LEFT))) {
        return share;
    }
    for (int i = 0; i < BISECTIONS; i++) {
        const double middle = (low + high) / 2;
        if (bezier(0, (double)from->right.weight, 1 - (double)to->left.weight, 1, middle) < share) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

static double handle_rise(fbx_tangent side, double length)
{
    return (double)side.slope * (double)side.weight * length;
}

static double span_value(const fbx_key *from, const fbx_key *to, double time)
{
    const double length = to->time - from->time;
    const double share = (time - from->time) / length;
    if (from->flags & FBX_KEY_CONSTANT) {
        const double step = from->flags & FBX_KEY_HOLD_NEXT ? from->time + STEP_SLACK_SECONDS
                                                            : to->time - STEP_SLACK_SECONDS;
        return time > step ? to->value : from->value;
    }
    if (!(from->flags & FBX_KEY_CUBIC)) {
        return from->value + (to->value - from->value) * share;
    }
    return bezier(from->value, from->value + handle_rise(from->right, length),
                  to->value - handle_rise(to->left, length), to->value,
                  parameter_at(from, to, share));
}

/* De Casteljau's construction: the handles and the middle point of a Bezier's two halves. */
static void subdivide(const double points[4], double t, double halves[5])
{
    const double middle = points[1] + (points[2] - points[1]) * t;
    halves[0] = points[0] + (points[1] - points[0]) * t;
    halves[4] = points[2] + (points[3] - points[2]) * t;
    halves[1] = halves[0] + (middle - halves[0]) * t;
    halves[3] = middle + (halves[4] - middle) * t;
    halves[2] = halves[1] + (halves[3] - halves[1]) * t;
}

fbx_key fbx_split_span(fbx_key *from, fbx_key *to, double time)
{
    const uint32_t weighted = FBX_KEY_WEIGHTED_RIGHT | FBX_KEY_WEIGHTED_NEXT_LEFT;
    const double length = to->time - from->time;
    const double share = (time - from->time) / length;
    fbx_key middle = *from;
    middle.time = time;
    middle.value = span_value(from, to, time);
    if (from->flags & FBX_KEY_CONSTANT || !(from->flags & FBX_KEY_CUBIC)) {
        return middle;
    }
    const double t = parameter_at(from, to, share);
    double x[5];
    double y[5];
    subdivide((double[]){0, (double)from->right.weight, 1 - (double)to->left.weight, 1}, t, x);
    subdivide((double[]){from->value, from->value + handle_rise(from->right, length),
                         to->value - handle_rise(to->left, length), to->value},
              t, y);
    const float slope = x[3] > x[1] ? (float)((y[3] - y[1]) / ((x[3] - x[1]) * length)) : 0;
    from->right.weight = (float)(x[0] / share);
    middle.left = (fbx_tangent){slope, (float)((x[2] - x[1]) / share)};
    middle.right = (fbx_tangent){slope, (float)((x[3] - x[2]) / (1 - share))};
    to->left.weight = (float)((1 - x[4]) / (1 - share));
    middle.flags = from->flags |= from->flags & weighted ? weighted : 0;
    return middle;
}

static double value_within(const fbx_curve *curve, double time)
{
    const fbx_key *keys = curve->keys;
    uint32_t low = 0;
    uint32_t high = curve->key_count - 1;
    if (time <= keys[low].time || time >= keys[high].time) {
        return keys[time >= keys[high].time ? high : low].value;
    }
    while (high - low > 1) {
        const uint32_t middle = low + (high - low) / 2;
        if (keys[middle].time <= time) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return span_value(&keys[low], &keys[high], time);
}

/* `near` is the key at the end that `time` lies past, and `far` the one at the other end. */
static double value_outside(const fbx_curve *curve, fbx_extrapolation how, const fbx_key *near,
                            const fbx_key *far, double time)
{
    const double period = near->time - far->time;
    if (how.mode == 'K') {
        const float slope = time > near->time ? near->left.slope : near->right.slope;
        return near->value + (double)slope * (time - near->time);
    }
    if (period == 0 || how.repetitions == 0 ||
        (how.mode != 'R' && how.mode != 'M' && how.mode != 'A')) {
        return near->value;
    }
    const double periods = fmin((time - near->time) / period, how.repetitions);
    const double repetition = ceil(periods);
    const double share = periods - (repetition - 1);
    const bool backwards = how.mode == 'M' && fmod(repetition, 2) == 1;
    const double gained = how.mode == 'A' ? repetition * (near->value - far->value) : 0;
    return gained + value_within(curve, far->time + (backwards ? 1 - share : share) * period);
}

double fbx_curve_value(const fbx_curve *curve, double time)
{
    const fbx_key *first = curve->keys;
    const fbx_key *last = &curve->keys[curve->key_count - 1];
    if (time < first->time - STEP_SLACK_SECONDS) {
        return value_outside(curve, curve->before, first, last, time);
    }
    if (time > last->time + STEP_SLACK_SECONDS) {
        return value_outside(curve, curve->after, last, first, time);
    }
    return value_within(curve, time);
}

bool fbx_curve_is_flat(const fbx_curve *curve)
{
    for (uint32_t i = 0; i < curve->key_count; i++) {
        const fbx_key *key = &curve->keys[i];
        if (key->value != curve->keys->value || key->left.slope != 0 || key->right.slope != 0) {
            return false;
        }
    }
    return true;
}
