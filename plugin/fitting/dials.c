#include "fitting/dials.h"

#include "base/memory.h"
#include "recipe/chain_keys.h"

#include <math.h>
#include <string.h>

#define TIP(key)                                                                                   \
    {                                                                                              \
        key, DIAL_TIP, 0, 20, 0.05                                                                 \
    }
#define MIDDLE(key)                                                                                \
    {                                                                                              \
        key, DIAL_MIDDLE, 0, 5, 0.05                                                               \
    }
#define LIMIT(key)                                                                                 \
    {                                                                                              \
        key, DIAL_ROOT, 1, 180, 1, .zero_is_off = true, .stop_count = 7,                           \
                                   .stops = {0, 8, 14, 20, 30, 45, 70}, .typed_step = 2.5,         \
    }

static const dial pose_dials[] = {
    {"damping", DIAL_ROOT, 0, 1, 0.01, true, .stop_count = 3, .stops = {0.05, 0.15, 0.4}},
    TIP("damping"),
    MIDDLE("damping"),
    {"stiffness", DIAL_ROOT, 0, 1, 0.003, true, .stop_count = 3, .stops = {0.02, 0.08, 0.3}},
    TIP("stiffness"),
    MIDDLE("stiffness"),
    {"gravity", DIAL_UP, -100, 9.81, 4, .stop_count = 2, .stops = {0, -9.81}, .typed_step = -1},
    {"keep_shape", DIAL_ROOT, 0, 1, 0.5, .typed_step = 0.05},
    LIMIT("limit_angle"),
    TIP("limit_angle"),
    LIMIT("bend_limit"),
    {"weight", DIAL_ROOT, 0.05, 3, 0.1, .typed_step = 0.05},
    {"wind", DIAL_ROOT, 0, 100, 0.1, .typed_step = 0.1},
    {"world_damping_location", DIAL_ROOT, 0, 1, 0.5, .typed_step = 0.05},
    {"world_damping_rotation", DIAL_ROOT, 0, 1, 0.5, .typed_step = 0.05},
};

static const dial vrm_dials[] = {
    {"drag", DIAL_ROOT, 0, 1, 0.02, true, .stop_count = 3, .stops = {0.1, 0.3, 0.7}},
    TIP("drag"),
    {"stiffness_force", DIAL_ROOT, 0, 1e6, 0.02, true, .stop_count = 3, .stops = {0.3, 1, 4}},
    TIP("stiffness_force"),
    {"gravity_power", DIAL_ROOT, -1e6, 1e6, 0.2, .typed_step = 0.05},
    {"weight", DIAL_ROOT, 0.05, 3, 0.1, .typed_step = 0.05},
    {"wind", DIAL_ROOT, 0, 100, 0.1, .typed_step = 0.1},
};

_Static_assert(COUNT_OF(pose_dials) <= MOST_DIALS && COUNT_OF(vrm_dials) <= MOST_DIALS,
               "a dial_values holds every dial");

dial_set dials_of_model(uint32_t model)
{
    return model == MODEL_VRM ? (dial_set){COUNT_OF(vrm_dials), vrm_dials}
                              : (dial_set){COUNT_OF(pose_dials), pose_dials};
}

double round_to_digits(double value, int digits)
{
    if (value == 0 || isnan(value)) {
        return value;
    }
    /* Powers of ten are exact only above 1. */
    const int shift = digits - 1 - (int)floor(log10(fabs(value)));
    const double scale = pow(10, abs(shift));
    return shift >= 0 ? round(value * scale) / scale : round(value / scale) * scale;
}

int digits_in(double value)
{
    int digits = 1;
    while (digits < MOST_DIGITS && round_to_digits(value, digits) != value) {
        digits++;
    }
    return digits;
}

bool dial_is_shape(const dial *chosen)
{
    return chosen->role == DIAL_TIP || chosen->role == DIAL_MIDDLE;
}

static double number_of(const json_t *value)
{
    return json_is_number(value) ? json_number_value(value) : NAN;
}

/* The curve of a setting, which may have none, at a length rate. */
static double shape_at(const json_t *setting, double rate)
{
    const json_t *points = json_object_get(setting, "curve");
    double last[2] = {0, 1};
    for (size_t index = 0; index < json_array_size(points); index++) {
        const json_t *point = json_array_get(points, index);
        const double x = number_of(json_array_get(point, 0));
        const double y = number_of(json_array_get(point, 1));
        if (x >= rate) {
            return index == 0 ? y : y + (last[1] - y) * (x - rate) / (x - last[0]);
        }
        last[0] = x;
        last[1] = y;
    }
    return last[1];
}

static double read_dial(const dial *chosen, const json_t *setting)
{
    if (chosen->role == DIAL_UP) {
        return number_of(json_array_get(setting, 1));
    }
    const double value =
        number_of(json_is_object(setting) ? json_object_get(setting, "value") : setting);
    const double root = shape_at(setting, 0);
    const double tip = shape_at(setting, 1);
    if (isnan(value) || root <= 0 || tip < 0) {
        return NAN;
    }
    const double by_role[] = {[DIAL_ROOT] = value * root,
                              [DIAL_TIP] = tip / root,
                              [DIAL_MIDDLE] = 2 * shape_at(setting, 0.5) / (root + tip)};
    return round_to_digits(by_role[chosen->role], 2 * MOST_DIGITS);
}

dial_values dials_read(const dial_set *set, const json_t *in_force)
{
    dial_values values = {0};
    for (uint32_t index = 0; index < set->count; index++) {
        const dial *each = &set->dials[index];
        values.of[index] = read_dial(each, json_object_get(in_force, each->key));
    }
    return values;
}

static bool is_same(double first, double second)
{
    return first == second || (isnan(first) && isnan(second));
}

bool dials_are_equal(const dial_values *first, const dial_values *second)
{
    for (uint32_t index = 0; index < MOST_DIALS; index++) {
        if (!is_same(first->of[index], second->of[index])) {
            return false;
        }
    }
    return true;
}

static json_t *number(double value)
{
    return json_from_float((float)round_to_digits(value, MOST_DIGITS));
}

static json_t *with_up(const json_t *vector, double up)
{
    return json_pack("[OoO]", json_array_get(vector, 0), number(up), json_array_get(vector, 2));
}

static json_t *scaled_curve(const json_t *points, double factor)
{
    json_auto_t *scaled = json_array();
    for (size_t index = 0; index < json_array_size(points); index++) {
        const json_t *point = json_array_get(points, index);
        json_t *height = number(factor * number_of(json_array_get(point, 1)));
        if (json_array_append_new(scaled, json_pack("[Oo]", json_array_get(point, 0), height))) {
            return NULL;
        }
    }
    return json_incref(scaled);
}

/* Where the curve starts so low that the value would leave its range, it is made to start at 1. */
static json_t *with_root(const dial *chosen, const json_t *setting, double root)
{
    const json_t *shape = json_object_get(setting, "curve");
    if (!shape || root == 0) {
        return number(root);
    }
    const double start = shape_at(setting, 0);
    const bool is_in_range = fabs(root / start) <= chosen->maximum;
    return json_pack("{so so}", "value", number(is_in_range ? root / start : root), "curve",
                     is_in_range ? json_deep_copy(shape) : scaled_curve(shape, 1 / start));
}

static json_t *with_shape(double root, double tip, double middle)
{
    if (root == 0 || (tip == 1 && middle == 1)) {
        return number(root);
    }
    if (middle == 1) {
        return json_pack("{so s[[ii][io]]}", "value", number(root), "curve", 0, 1, 1, number(tip));
    }
    return json_pack("{so s[[ii][fo][io]]}", "value", number(root), "curve", 0, 1, 0.5,
                     number(middle * (1 + tip) / 2), 1, number(tip));
}

/* How many dials, from `first` on, belong to one setting. */
static uint32_t setting_width(const dial_set *set, uint32_t first)
{
    uint32_t end = first + 1;
    while (end < set->count && strcmp(set->dials[end].key, set->dials[first].key) == 0) {
        end++;
    }
    return end - first;
}

dial_values dials_main_only(const dial_set *set, const dial_values *values,
                            const dial_values *others)
{
    dial_values kept = *others;
    for (uint32_t first = 0, width = 0; first < set->count; first += width) {
        width = setting_width(set, first);
        if (set->dials[first].is_main) {
            memcpy(&kept.of[first], &values->of[first], width * sizeof *kept.of);
        }
    }
    return kept;
}

bool dials_write(const dial_set *set, const dial_values *values, const json_t *in_force,
                 json_t *chain)
{
    const dial_values before = dials_read(set, in_force);
    for (uint32_t first = 0, width = 0; first < set->count; first += width) {
        const dial *main = &set->dials[first];
        const json_t *setting = json_object_get(in_force, main->key);
        const double *now = &values->of[first];
        width = setting_width(set, first);
        bool keeps_shape = true;
        for (uint32_t index = 1; index < width; index++) {
            keeps_shape &= is_same(now[index], before.of[first + index]);
        }
        if (keeps_shape && is_same(now[0], before.of[first])) {
            continue;
        }
        json_t *written = main->role == DIAL_UP ? with_up(setting, now[0])
                          : keeps_shape         ? with_root(main, setting, now[0])
                                        : with_shape(now[0], now[1], width > 2 ? now[2] : 1);
        if (json_object_set_new(chain, main->key, written) != 0) {
            return false;
        }
    }
    return true;
}
