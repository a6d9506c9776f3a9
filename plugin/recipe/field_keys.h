/* The settings of a dissolve's field. */
#pragma once

#include "recipe/parameter.h"

typedef enum field_type {
    FIELD_NOISE,
    FIELD_SWEEP,
    FIELD_SPHERE,
    FIELD_TEXTURE,
    FIELD_BLEND
} field_type;

typedef enum field_coordinates { FIELD_FROM_POSITION, FIELD_FROM_UV } field_coordinates;

typedef struct field_settings {
    recipe_place place;
    uint32_t type;        /* a field_type */
    uint32_t coordinates; /* a field_coordinates */
    bool invert;
    float scale;
    uint32_t octaves;
    uint32_t seed;
    float direction[3];
    float center[3];
    float radius;
    const char *file;
    float weight;                          /* of a blend's layer */
    LIST_OF(struct field_settings) layers; /* of a blend */
} field_settings;

extern const parameter_group field_group;
