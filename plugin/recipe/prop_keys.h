/* The settings of a prop, and of a partner, which is a prop with chains of its own. */
#pragma once

#include "recipe/parameter.h"

typedef struct prop_settings {
    recipe_place place;
    const char *file;
    const char *name;
    const char *clip;
    float offset[3];
    float rotation[3];
    float scale;
    float friction;
    bool show;
    /* Only of a prop. */
    const char *bone;
    double delay;
    bool loop;
    /* Only of a partner. */
    const char *recipe;
    const char *clips_from;
} prop_settings;

extern const parameter_group prop_group;
extern const parameter_group partner_group;
