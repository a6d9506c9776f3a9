#include "viewer/state/time_keys.h"

#include <glib.h>

static json_t *base_of(const json_t *setting)
{
    return json_is_object(setting) ? json_object_get(setting, "value") : (json_t *)setting;
}

/* Takes `base`. */
static json_t *with_base(const json_t *setting, json_t *base)
{
    if (!json_is_object(setting)) {
        return base;
    }
    json_t *whole = json_deep_copy(setting);
    json_object_set_new(whole, "value", base);
    return whole;
}

json_t *time_keys_of(const json_t *setting)
{
    json_t *base = base_of(setting);
    return json_array_size(json_array_get(base, 0)) == 2 ? base : NULL;
}

double time_keys_seconds(const json_t *keys, size_t index, key_clock clock)
{
    const json_t *time = json_array_get(json_array_get(keys, index), 0);
    return json_is_string(time)
               ? g_ascii_strtod(json_string_value(time), NULL) / clock.rate - clock.start
               : json_number_value(time);
}

static json_t *value_of(const json_t *keys, size_t index)
{
    return json_array_get(json_array_get(keys, index), 1);
}

static json_t *as_frames(double seconds, key_clock clock)
{
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    const double frames = round(1000 * (seconds + clock.start) * clock.rate) / 1000 + 0.0;
    return json_sprintf("%sf", g_ascii_formatd(number, sizeof number, "%.12g", frames));
}

static double nearness(key_clock clock)
{
    return 0.1 / clock.rate;
}

static size_t count_up_to(const json_t *keys, double seconds, key_clock clock)
{
    size_t count = 0;
    while (count < json_array_size(keys) &&
           time_keys_seconds(keys, count, clock) <= seconds + nearness(clock)) {
        count++;
    }
    return count;
}

int time_keys_find(const json_t *keys, double seconds, key_clock clock)
{
    const size_t count = count_up_to(keys, seconds, clock);
    const bool is_there =
        count > 0 && time_keys_seconds(keys, count - 1, clock) >= seconds - nearness(clock);
    return is_there ? (int)count - 1 : -1;
}

static json_t *blend(const json_t *from, const json_t *to, double share)
{
    if (json_is_array(from)) {
        json_t *vector = json_array();
        for (size_t axis = 0; axis < json_array_size(from); axis++) {
            json_array_append_new(
                vector, blend(json_array_get(from, axis), json_array_get(to, axis), share));
        }
        return vector;
    }
    const double value = (1 - share) * json_number_value(from) + share * json_number_value(to);
    return number_to_json(value, step_for(fmax(fabs(value), 1e-6), 4));
}

json_t *setting_at(const json_t *setting, double seconds, key_clock clock)
{
    const json_t *keys = time_keys_of(setting);
    if (!keys) {
        return json_deep_copy(setting);
    }
    const size_t next = count_up_to(keys, seconds, clock);
    if (next == 0 || next == json_array_size(keys) || time_keys_find(keys, seconds, clock) >= 0) {
        return with_base(setting, json_deep_copy(value_of(keys, MAX(next, 1) - 1)));
    }
    const double from = time_keys_seconds(keys, next - 1, clock);
    const double share = (seconds - from) / (time_keys_seconds(keys, next, clock) - from);
    return with_base(setting, blend(value_of(keys, next - 1), value_of(keys, next), share));
}

json_t *setting_with_key(const json_t *setting, double seconds, key_clock clock,
                         const json_t *plain)
{
    json_t *keys = time_keys_of(setting) ? json_deep_copy(time_keys_of(setting)) : json_array();
    json_t *value = json_deep_copy(base_of(plain));
    const int found = time_keys_find(keys, seconds, clock);
    if (found >= 0) {
        json_array_set_new(json_array_get(keys, (size_t)found), 1, value);
    } else {
        json_array_insert_new(keys, count_up_to(keys, seconds, clock),
                              json_pack("[oo]", as_frames(seconds, clock), value));
    }
    return with_base(plain, keys);
}

json_t *setting_without_key(const json_t *setting, size_t index)
{
    if (json_array_size(time_keys_of(setting)) == 1) {
        return with_base(setting, json_deep_copy(value_of(time_keys_of(setting), 0)));
    }
    json_t *copy = json_deep_copy(setting);
    json_array_remove(time_keys_of(copy), index);
    return copy;
}

json_t *setting_with_key_moved(const json_t *setting, size_t index, double seconds, key_clock clock)
{
    json_t *copy = json_deep_copy(setting);
    const json_t *keys = time_keys_of(copy);
    const json_t *reached = NULL;
    if (index > 0 && seconds <= time_keys_seconds(keys, index - 1, clock) + nearness(clock)) {
        reached = json_array_get(keys, index - 1);
    } else if (index + 1 < json_array_size(keys) &&
               seconds >= time_keys_seconds(keys, index + 1, clock) - nearness(clock)) {
        reached = json_array_get(keys, index + 1);
    }
    json_array_set_new(json_array_get(keys, index), 0,
                       reached ? json_deep_copy(json_array_get(reached, 0))
                               : as_frames(seconds, clock));
    return copy;
}

json_t *setting_with_hold(const json_t *setting, hold_times times, key_clock clock)
{
    json_auto_t *before = setting_at(setting, times.rises, clock);
    json_auto_t *after = setting_at(setting, times.fallen, clock);
    const json_t *old = time_keys_of(setting);
    json_t *keys = json_array();
    for (size_t i = 0; i < count_up_to(old, times.rises - 2 * nearness(clock), clock); i++) {
        json_array_append(keys, json_array_get(old, i));
    }
    json_auto_t *hold =
        json_pack("[[oO][oi][oi][oO]]", as_frames(times.rises, clock), base_of(before),
                  as_frames(times.from, clock), 1, as_frames(times.to, clock), 1,
                  as_frames(times.fallen, clock), base_of(after));
    json_array_extend(keys, hold);
    for (size_t i = count_up_to(old, times.fallen, clock); i < json_array_size(old); i++) {
        json_array_append(keys, json_array_get(old, i));
    }
    return with_base(setting, keys);
}

json_t *setting_in_seconds(const json_t *setting, key_clock clock)
{
    json_t *copy = json_deep_copy(setting);
    const json_t *keys = time_keys_of(copy);
    for (size_t index = 0; index < json_array_size(keys); index++) {
        if (json_is_string(json_array_get(json_array_get(keys, index), 0))) {
            json_array_set_new(json_array_get(keys, index), 0,
                               number_to_json(time_keys_seconds(keys, index, clock), 1e-4));
        }
    }
    return copy;
}
