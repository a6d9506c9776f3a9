/* The settings of a collider. */
#pragma once

#include "recipe/parameter.h"

typedef struct collider_settings {
    recipe_place place;
    uint32_t shape; /* an FLN_SHAPE_ value */
    const char *name;
    const char *bone;
    float offset[3];
    float rotation[3];
    float radius;
    float end_radius;
    float length;
    float size[3];
    float normal[3];
    bool inside;
    float friction;
    bool mirror;
} collider_settings;

extern const parameter_group collider_group;
