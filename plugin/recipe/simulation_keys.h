/* The settings that all of a character's chains share. */
#pragma once

#include "recipe/parameter.h"

typedef struct simulation_settings {
    recipe_place place;
    float travel[3];
    float teleport_distance;
    float teleport_angle;
} simulation_settings;

extern const parameter_group simulation_group;
