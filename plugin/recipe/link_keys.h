/* The settings of the links that join chains into a sheet, or one bone to another. */
#pragma once

#include "recipe/parameter.h"

typedef struct link_settings {
    recipe_place place;
    name_list chains;
    name_list bones;
    bool ring;
    float length;
    curved compliance;
    curved slack;
    float compression;
    bool collide;
    uint32_t subdivisions;
} link_settings;

extern const parameter_group link_group;
