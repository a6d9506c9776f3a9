/* A setting's keys over time: a JSON list of [time, value], where a time is seconds or frames such
 * as "20f", and a value is a number or a vector. */
#pragma once

#include "viewer/state/values.h"

/* How the frames of a recipe become seconds from the clip's start. */
typedef struct key_clock {
    double rate;
    double start; /* in seconds on the timeline of the clip's file */
} key_clock;

/* In seconds: a setting starts to rise, is 1 `from` a time `to` another, and has fallen back. */
typedef struct hold_times {
    double rises;
    double from;
    double to;
    double fallen;
} hold_times;

/* The keys of a setting, which a curve may multiply; NULL if it has none. */
json_t *time_keys_of(const json_t *setting);
double time_keys_seconds(const json_t *keys, size_t index, key_clock clock);
/* The key within a tenth of a frame of that time, or -1. Of the two keys of a step, the second. */
int time_keys_find(const json_t *keys, double seconds, key_clock clock);

/* These return a new setting, with the curve that the old one had. */

/* With a plain value in place of any keys. NULL for NULL. */
json_t *setting_at(const json_t *setting, double seconds, key_clock clock);
/* With a key there that has the value of `plain`, which may have a curve of its own. */
json_t *setting_with_key(const json_t *setting, double seconds, key_clock clock,
                         const json_t *plain);
/* The last key leaves its value behind. */
json_t *setting_without_key(const json_t *setting, size_t index);
/* The key goes no farther than its neighbours. */
json_t *setting_with_key_moved(const json_t *setting, size_t index, double seconds,
                               key_clock clock);
/* With that hold in place of the keys that it covers. */
json_t *setting_with_hold(const json_t *setting, hold_times times, key_clock clock);
/* With every time in seconds. */
json_t *setting_in_seconds(const json_t *setting, key_clock clock);
