/* The settings of the links that join chains into a sheet. */
#pragma once

#include "recipe/parameter.h"

typedef struct link_settings {
    recipe_place place;
    name_list chains;
    bool ring;
    curved compliance;
    curved slack;
    float compression;
    bool collide;
    uint32_t subdivisions;
} link_settings;

extern const parameter_group link_group;
