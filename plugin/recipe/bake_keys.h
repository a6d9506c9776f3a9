/* The settings of a bake, and the limits of its quality report. */
#pragma once

#include "recipe/parameter.h"

enum { LOOP_AUTO, LOOP_ON, LOOP_OFF };
enum { INTO_AUTO, INTO_CHARACTER, INTO_CLIP };

typedef struct bake_settings {
    recipe_place place;
    double fps;
    LIST_OF(double) range;
    uint32_t loop;
    double lead_in;
    double warm_up;
    const char *start_from;
    LIST_OF(double) cuts;
    float cut_distance;
    float cut_angle;
    bool clean_up;
    float clean_up_shift;
    bool contact_keys;
    float reduce;
    bool animation_only;
    bool keep_springs;
    uint32_t into;
} bake_settings;

typedef struct quality_settings {
    recipe_place place;
    float clipping;
    float penetration;
    float penetration_between;
    float seam_angle;
    float seam_kick;
    float jitter;
    float flip;
    float stretch;
} quality_settings;

extern const parameter_group bake_group;
extern const parameter_group quality_group;
