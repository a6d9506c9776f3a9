/* Keys share their flags and four floats in runs. What the floats mean depends on the flags:
 * slopes and weights for user tangents; biases in place of the slopes for automatic ones; or
 * tension, continuity and bias. The last two kinds leave the slopes for the reader to find. */
#include "formats/fbx/array.h"
#include "formats/fbx/curve.h"

#include <math.h>
#include <string.h>

#define PLAIN_WEIGHT (1.0F / 3)
#define WEIGHT_UNIT (1.0F / FBX_WHOLE_WEIGHT)
#define CLAMP_DISTANCE 0.05
/* Past this bias, in hundreds, an automatic tangent steepens by a square law. */
#define FULL_BIAS 5.0
#define STEEPENING 40.0

enum { TENSION = 0, CONTINUITY = 1, BIAS = 2 };

typedef struct key_arrays {
    fbx_numbers times;
    fbx_numbers values;
    fbx_numbers flags;
    fbx_numbers run_lengths;
    uint32_t *attributes;
    uint32_t attribute_count;
} key_arrays;

/* The straight line between two keys. Past an end of the curve it has zero length. */
typedef struct chord {
    double length;
    double rise;
    double slope;
} chord;

static chord chord_between(const fbx_key *from, const fbx_key *to)
{
    const double length = to->time - from->time;
    const double rise = to->value - from->value;
    return length > 0 ? (chord){length, rise, rise / length} : (chord){0};
}

static float attribute(const uint32_t *attributes, int index)
{
    float number;
    memcpy(&number, &attributes[index], sizeof number);
    return number;
}

static void solve_tcb(fbx_key *key, chord in, chord out, const uint32_t *attributes)
{
    const double continuity = (double)attribute(attributes, CONTINUITY);
    const double bias = (double)attribute(attributes, BIAS);
    const double share = in.length > 0 && out.length > 0 ? 0.5 : 1;
    const double slack = share * (1 - (double)attribute(attributes, TENSION));
    const double from_in = slack * (1 + bias) * in.slope;
    const double from_out = slack * (1 - bias) * out.slope;
    key->left.slope = (float)(from_in * (1 - continuity) + from_out * (1 + continuity));
    key->right.slope = (float)(from_in * (1 + continuity) + from_out * (1 - continuity));
}

static double lean(double slope, chord in, chord out, double bias)
{
    const double amount = fabs(bias) / 100;
    const double gap = (bias > 0 ? out.slope : in.slope) - slope;
    const double excess = fmax(amount - FULL_BIAS, 0);
    return slope + gap * amount +
           copysign(STEEPENING * excess * excess, fabs(gap) > 1e-5 ? gap : bias);
}

/* Keeps both handles between the values of the keys on either side. */
static double limit_overshoot(const fbx_key *key, chord in, chord out, double slope)
{
    const double sign = slope < 0 ? -1 : 1;
    const double left = key->left.weight > 0 ? sign * in.slope / (double)key->left.weight : 0;
    const double right = key->right.weight > 0 ? sign * out.slope / (double)key->right.weight : 0;
    return sign * fmax(fmin(fabs(slope), fmin(left, right)), 0);
}

static bool is_level_with(chord side)
{
    return side.length > 0 && fabs(side.rise) <= CLAMP_DISTANCE;
}

static float automatic_slope(const fbx_key *key, chord in, chord out, float bias)
{
    const double length = in.length + out.length;
    if (length == 0 || (key->flags & FBX_KEY_CLAMP && (is_level_with(in) || is_level_with(out)))) {
        return 0;
    }
    double slope = (in.rise + out.rise) / length;
    if (!(key->flags & FBX_KEY_TIME_INDEPENDENT) && in.length > 0 && out.length > 0) {
        const double parabola = (in.slope * out.length + out.slope * in.length) / length;
        slope = lean((slope + parabola) / 2, in, out, (double)bias);
    }
    return (float)(key->flags & FBX_KEY_NO_OVERSHOOT ? limit_overshoot(key, in, out, slope)
                                                     : slope);
}

/* Sets the right side of key `index`, and the left side of the next unless that solves its own. */
static void solve_tangents(fbx_curve *curve, uint32_t index)
{
    fbx_key *key = &curve->keys[index];
    const uint32_t *attributes = key->attributes;
    fbx_key *next = index + 1 < curve->key_count ? key + 1 : NULL;
    const chord in = chord_between(index > 0 ? key - 1 : key, key);
    const chord out = chord_between(key, next ? next : key);
    fbx_tangent next_left = {0, PLAIN_WEIGHT};
    if (key->flags & FBX_KEY_CONSTANT) {
        key->right.slope = 0;
    } else if (!(key->flags & FBX_KEY_CUBIC)) {
        key->right.slope = next_left.slope = (float)out.slope;
    } else if (key->flags & FBX_KEY_TCB) {
        solve_tcb(key, in, out, attributes);
    } else {
        if (key->flags & FBX_KEY_WEIGHTED_RIGHT) {
            key->right.weight =
                fminf((float)(attributes[FBX_PACKED_WEIGHTS] & 0xFFFF) * WEIGHT_UNIT, 1);
        }
        if (key->flags & FBX_KEY_WEIGHTED_NEXT_LEFT) {
            next_left.weight =
                fminf((float)(attributes[FBX_PACKED_WEIGHTS] >> 16) * WEIGHT_UNIT, 1);
        }
        key->right.slope = attribute(attributes, FBX_RIGHT_SLOPE);
        next_left.slope = attribute(attributes, FBX_NEXT_LEFT_SLOPE);
        if (!(key->flags & FBX_KEY_USER)) {
            key->left.slope = automatic_slope(key, in, out, -key->left.slope);
            key->right.slope = automatic_slope(key, in, out, key->right.slope);
        }
    }
    if (next) {
        next->left = next_left;
    }
}

static bool read_arrays(arena *memory, const fbx_node *node, key_arrays *arrays, fln_error *error)
{
    return fbx_read_numbers(memory, node, "KeyTime", &arrays->times, error) &&
           fbx_read_numbers(memory, node, "KeyValueFloat", &arrays->values, error) &&
           fbx_read_numbers(memory, node, "KeyAttrFlags", &arrays->flags, error) &&
           fbx_read_numbers(memory, node, "KeyAttrRefCount", &arrays->run_lengths, error) &&
           fbx_read_float_bits(memory, node, "KeyAttrDataFloat", &arrays->attributes,
                               &arrays->attribute_count, error);
}

static bool check_arrays(const key_arrays *arrays, fln_error *error)
{
    const double *times = arrays->times.values;
    if (arrays->times.count != arrays->values.count ||
        arrays->flags.count != arrays->run_lengths.count ||
        arrays->attribute_count / FBX_ATTRIBUTE_WIDTH < arrays->flags.count) {
        return fail(error, FLN_ERROR_FORMAT,
                    "a curve's arrays differ in length; export the file again");
    }
    for (uint32_t i = 0; i < arrays->times.count; i++) {
        if (!isfinite(times[i]) || !isfinite(arrays->values.values[i])) {
            return fail(error, FLN_ERROR_FORMAT, "key %u of a curve is not a number; mend that key",
                        i + 1);
        }
        if (i > 0 && times[i] < times[i - 1]) {
            return fail(error, FLN_ERROR_FORMAT,
                        "a curve's keys are out of order; export the file again");
        }
    }
    return true;
}

static void apply_attributes(fbx_curve *curve, const key_arrays *arrays)
{
    const bool has_runs = arrays->flags.count > 0;
    size_t run = 0;
    double used = 0;
    for (uint32_t i = 0; i < curve->key_count; i++) {
        while (run + 1 < arrays->flags.count && used >= arrays->run_lengths.values[run]) {
            run++;
            used = 0;
        }
        used++;
        const double flags = has_runs ? arrays->flags.values[run] : FBX_KEY_LINEAR;
        curve->keys[i].flags = fabs(flags) <= UINT32_MAX ? (uint32_t)(int64_t)flags : 0;
        if (has_runs) {
            memcpy(curve->keys[i].attributes, &arrays->attributes[run * FBX_ATTRIBUTE_WIDTH],
                   sizeof curve->keys[i].attributes);
        }
        solve_tangents(curve, i);
    }
}

static fbx_extrapolation read_extrapolation(const fbx_node *node)
{
    const double repetitions = fbx_real(fbx_child(node, "Repetition"), 0, -1);
    return (fbx_extrapolation){.mode = fbx_integer(fbx_child(node, "Type"), 0, 'C'),
                               .repetitions = repetitions >= 0 ? repetitions : (double)INFINITY};
}

bool fbx_curve_read(arena *memory, const fbx_object *object, double ticks_per_second,
                    fbx_curve *curve, fln_error *error)
{
    SCRATCH_ARENA(scratch, memory->context);
    key_arrays arrays;
    if (!read_arrays(&scratch, object->node, &arrays, error) || !check_arrays(&arrays, error)) {
        return false;
    }
    *curve =
        (fbx_curve){.key_count = arrays.times.count,
                    .keys = ARENA_NEW(memory, fbx_key, arrays.times.count),
                    .before = read_extrapolation(fbx_child(object->node, "Pre-Extrapolation")),
                    .after = read_extrapolation(fbx_child(object->node, "Post-Extrapolation"))};
    if (!curve->keys) {
        return fail_memory(error);
    }
    for (uint32_t i = 0; i < curve->key_count; i++) {
        curve->keys[i] = (fbx_key){.time = arrays.times.values[i] / ticks_per_second,
                                   .value = arrays.values.values[i],
                                   .left.weight = PLAIN_WEIGHT,
                                   .right.weight = PLAIN_WEIGHT};
    }
    apply_attributes(curve, &arrays);
    return true;
}
