#include "recipe/wind_keys.h"

#define WIND(field, kind) KEYED(wind_settings, field, kind)

static const parameter rows[] = {
    {WIND(velocity, KIND_VECTOR), "[0, 0, 0]", "m/s", RANGE(-1e4, 1e4),
     .help = "The steady wind in world space. Sway, gusts and ripple are shares of it."},
    {WIND(strength, KIND_KEYS), "1", RANGE(-100, 100), .help = "Multiplies the wind over time."},
    {WIND(sway, KIND_NUMBER), "0", RANGE(0, 10), .help = "A regular swing from side to side."},
    {WIND(sway_frequency, KIND_NUMBER), "0.5", "Hz", RANGE(0, 30),
     .help = "How often it sways. In a loop, frequencies move to the nearest that repeats."},
    {WIND(gust, KIND_NUMBER), "0", RANGE(0, 10), .help = "Irregular swells and lulls."},
    {WIND(gust_frequency, KIND_NUMBER), "0.7", "Hz", RANGE(0, 30),
     .help = "How often the gusts change."},
    {WIND(direction_noise, KIND_NUMBER), "0", "degrees", RANGE(0, 180),
     .help = "The wind's direction wanders at random by up to this angle, at the same speed."},
    {WIND(direction_noise_frequency, KIND_NUMBER), "0.5", "Hz", RANGE(0, 30),
     .help = "How often the direction changes."},
    {WIND(ripple, KIND_NUMBER), "0", RANGE(0, 10), .help = "A flutter that runs down each chain."},
    {WIND(ripple_frequency, KIND_NUMBER), "2", "Hz", RANGE(0, 30),
     .help = "How often it flutters."},
    {WIND(ripple_delay, KIND_NUMBER), "0.75", "cycles", RANGE(-10, 10),
     .help = "How far a chain's tip lags behind its root."},
    {WIND(seed, KIND_INTEGER), "0", RANGE(0, 4294967295.0),
     .help = "Picks the gusts and the direction's noise."},
};

const parameter_group wind_group = GROUP(wind_settings, rows);
