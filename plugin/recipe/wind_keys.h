/* The settings of the wind. */
#pragma once

#include "recipe/parameter.h"

typedef struct wind_settings {
    recipe_place place;
    float velocity[3];
    curve strength;
    float sway;
    float sway_frequency;
    float gust;
    float gust_frequency;
    float direction_noise;
    float direction_noise_frequency;
    float ripple;
    float ripple_frequency;
    float ripple_delay;
    uint32_t seed;
} wind_settings;

extern const parameter_group wind_group;
