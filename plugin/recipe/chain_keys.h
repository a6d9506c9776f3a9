/* The settings of a jiggle chain. */
#pragma once

#include "recipe/parameter.h"

typedef struct chain_settings {
    recipe_place place;
    const char *root;
    name_list exclude;
    curved damping;
    curved stiffness;
    float gravity[3];
} chain_settings;

extern const parameter_group chain_group;
