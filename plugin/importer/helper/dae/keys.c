#include "importer/helper/dae/keys.h"

#include "model/key_times.h"
#include "model/transform.h"

#include <string.h>

/* How far keys may stray from the curves: in radians, and as a share of any other value. */
static const double ANGLE_TOLERANCE = 2e-4;
static const double VALUE_TOLERANCE = 1e-4;
/* Seconds. No span is cut shorter, and a step among other spans takes this long. */
static const double SHORTEST_SPAN = 2e-4;

enum { TRANSFORM_WIDTH = sizeof(fln_transform) / sizeof(float), DEEPEST_SPLIT = 12 };

dae_numbers dae_key_times(const dae_document *document, const dae_target *target, double first,
                          double last)
{
    size_t total = 0;
    for (const dae_channel *channel = target->channels; channel; channel = channel->next) {
        total += channel->curve.key_count;
    }
    double *times = JOB_NEW(document->job, double, total);
    double *end = times;
    for (const dae_channel *channel = target->channels; channel; channel = channel->next) {
        for (size_t key = 0; key < channel->curve.key_count; key++) {
            *end++ = fmin(fmax(channel->curve.times[key], first), last);
        }
    }
    key_times_sort(times, total);
    size_t count = 0;
    for (size_t i = 0; i < total; i++) {
        if (count == 0 || times[i] > times[count - 1]) {
            times[count++] = times[i];
        }
    }
    return (dae_numbers){count, times};
}

typedef struct key_maker {
    const dae_target *target;
    size_t width; /* floats in a key: an fln_transform, or the weights */
    double *row;
    float *probe;
    float *ends; /* a key for each depth of splitting */
    buffer times;
    buffer values;
    size_t most_keys;
} key_maker;

static size_t key_count(const key_maker *maker)
{
    return maker->times.size / sizeof(double);
}

static bool has_room(const key_maker *maker)
{
    return key_count(maker) <= maker->most_keys && !maker->times.failed && !maker->values.failed;
}

static void evaluate(const key_maker *maker, double time, float *key)
{
    dae_target_sample(maker->target, time, maker->row);
    if (!maker->target->is_morph) {
        const fln_transform local = dae_target_transform(maker->target, maker->row);
        memcpy(key, &local, sizeof local);
        return;
    }
    for (size_t i = 0; i < maker->width; i++) {
        key[i] = (float)maker->row[i];
    }
}

static void append_key(key_maker *maker, double time, const float *key)
{
    buffer_append(&maker->times, &time, sizeof time);
    buffer_append(&maker->values, key, maker->width * sizeof *key);
}

static bool lies_on_line(const float *from, const float *to, double share, const float *value,
                         size_t width, double least_size)
{
    double size = least_size;
    double miss = 0;
    for (size_t i = 0; i < width; i++) {
        size = fmax(size, (double)fmaxf(fabsf(from[i]), fabsf(to[i])));
        miss = fmax(miss,
                    fabs((double)from[i] + (double)(to[i] - from[i]) * share - (double)value[i]));
    }
    return !(miss > VALUE_TOLERANCE * size);
}

static bool probe_agrees(const key_maker *maker, const float *from, const float *to, double share)
{
    if (maker->target->is_morph) {
        return lies_on_line(from, to, share, maker->probe, maker->width, 1);
    }
    const fln_transform *a = (const fln_transform *)from;
    const fln_transform *b = (const fln_transform *)to;
    const fln_transform *found = (const fln_transform *)maker->probe;
    float between[4];
    quat_slerp(a->rotation, b->rotation, (float)share, between);
    return !(quat_angle(between, found->rotation) > ANGLE_TOLERANCE) &&
           lies_on_line(a->translation, b->translation, share, found->translation, 3, 0.01) &&
           lies_on_line(a->scale, b->scale, share, found->scale, 3, 1);
}

/* Whether a line from the last key to `end` follows the curves. The outer probes are at irrational
 * shares, so that whole turns cannot alias. */
static bool line_follows(const key_maker *maker, double end_time, const float *end)
{
    static const double shares[] = {0.5, 0.2113248654, 0.7886751346};
    const size_t last = key_count(maker) - 1;
    const double start_time = ((const double *)maker->times.data)[last];
    const float *start = (const float *)maker->values.data + last * maker->width;
    for (size_t i = 0; i < COUNT_OF(shares) && end_time - start_time > 2 * SHORTEST_SPAN; i++) {
        evaluate(maker, start_time + (end_time - start_time) * shares[i], maker->probe);
        if (!probe_agrees(maker, start, end, shares[i])) {
            return false;
        }
    }
    return true;
}

/* Adds a key at `time`. If `bends`, the span before it is halved as often as it needs. */
static void reach(key_maker *maker, double time, bool bends)
{
    double end_times[DEEPEST_SPLIT + 1] = {time};
    evaluate(maker, time, maker->ends);
    for (size_t waiting = 1; waiting > 0 && has_room(maker);) {
        float *end = maker->ends + (waiting - 1) * maker->width;
        if (!bends || waiting > DEEPEST_SPLIT || line_follows(maker, end_times[waiting - 1], end)) {
            append_key(maker, end_times[--waiting], end);
            continue;
        }
        const double start_time = ((const double *)maker->times.data)[key_count(maker) - 1];
        end_times[waiting] = (start_time + end_times[waiting - 1]) / 2;
        evaluate(maker, end_times[waiting++], end + maker->width);
    }
}

typedef struct span_shape {
    bool bends; /* a straight line may not follow it */
    bool jumps; /* at its end */
    bool slides;
} span_shape;

/* Matrices with linear keys are left to be interpolated as rotations, which is what they sample. */
static span_shape shape_between(const dae_target *target, double from, double to)
{
    span_shape shape = {0};
    for (const dae_channel *channel = target->channels; channel; channel = channel->next) {
        const dae_curve *curve = &channel->curve;
        const size_t key = dae_key_at(curve, from);
        if (from < curve->times[0] || key + 1 == curve->key_count) {
            continue;
        }
        const bool steps = curve->spans[key] == DAE_STEP;
        const bool repeats_time = key + 2 < curve->key_count && curve->times[key + 2] == to;
        shape.jumps |= curve->times[key + 1] == to && (steps || repeats_time);
        shape.bends |= !steps && (channel->is_angle || curve->spans[key] == DAE_BEZIER);
        shape.slides |= !steps;
    }
    return shape;
}

/* Returns the FLN_INTERPOLATION_ of the keys. */
static uint32_t make_keys(key_maker *maker, dae_numbers times)
{
    bool slides = false;
    for (size_t i = 1; i < times.count; i++) {
        slides |= shape_between(maker->target, times.values[i - 1], times.values[i]).slides;
    }
    reach(maker, times.values[0], false);
    for (size_t i = 1; i < times.count; i++) {
        const double time = times.values[i];
        const span_shape shape = shape_between(maker->target, times.values[i - 1], time);
        if (shape.jumps && slides) {
            reach(maker, time - fmin(SHORTEST_SPAN, (time - times.values[i - 1]) / 2), shape.bends);
        }
        reach(maker, time, shape.bends && !shape.jumps);
    }
    return slides ? FLN_INTERPOLATION_LINEAR : FLN_INTERPOLATION_STEP;
}

/* Takes `track.width` floats from `offset` of each key. */
static void add_track(import_job *job, const key_maker *maker, fln_track track, size_t offset,
                      buffer *tracks)
{
    const size_t count = key_count(maker);
    float *values = JOB_NEW(job, float, count *track.width);
    for (size_t key = 0; key < count; key++) {
        memcpy(values + key * track.width,
               (const float *)maker->values.data + key * maker->width + offset,
               track.width * sizeof *values);
    }
    track.key_count = (uint32_t)count;
    track.times = memcpy(JOB_NEW(job, double, count), maker->times.data, maker->times.size);
    track.values = values;
    buffer_append(tracks, &track, sizeof track);
}

bool dae_add_tracks(import_job *job, const dae_target *target, dae_numbers times, int32_t bone,
                    buffer *tracks, size_t *room)
{
    static const size_t offsets[] = {offsetof(fln_transform, translation),
                                     offsetof(fln_transform, rotation),
                                     offsetof(fln_transform, scale)};
    const size_t width = target->is_morph ? target->width : TRANSFORM_WIDTH;
    const size_t track_count = target->is_morph ? 1 : COUNT_OF(offsets);
    key_maker maker = {.target = target,
                       .width = width,
                       .row = JOB_NEW(job, double, target->width),
                       .probe = JOB_NEW(job, float, width),
                       .ends = JOB_NEW(job, float, (DEEPEST_SPLIT + 1) * width),
                       .times = {.context = job->context},
                       .values = {.context = job->context},
                       .most_keys = *room / track_count};
    fln_track track = {.bone = bone, .interpolation = make_keys(&maker, times)};
    const bool fits = has_room(&maker);
    for (uint32_t i = 0; fits && i < track_count; i++) {
        track.channel = target->is_morph ? FLN_CHANNEL_MORPH : i;
        track.width = target->is_morph ? (uint32_t)width : 3 + (i == FLN_CHANNEL_ROTATION);
        add_track(job, &maker, track, offsets[i] / sizeof(float), tracks);
        *room -= key_count(&maker);
    }
    job->memory.failed |= maker.times.failed || maker.values.failed;
    buffer_free(&maker.times);
    buffer_free(&maker.values);
    return fits;
}
