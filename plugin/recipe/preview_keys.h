/* The settings of previews: the camera, the lights and the finish. */
#pragma once

#include "recipe/parameter.h"

typedef struct camera_settings {
    recipe_place place;
    const char *name;
    const char *file;
    float azimuth;
    float elevation;
    float fov;
    float zoom;
    float roll;
    float turntable;
    const char *follow;
    float position[3];
    float target[3];
    bool smooth;
} camera_settings;

typedef struct sun_settings {
    recipe_place place;
    float direction[3];
    float color[4];
    float intensity;
    bool shadows;
} sun_settings;

typedef struct sky_settings {
    recipe_place place;
    float color[4];
    float intensity;
    float rim;
    float occlusion;
} sky_settings;

typedef struct light_settings {
    recipe_place place;
    float position[3];
    float color[4];
    float intensity;
} light_settings;

typedef struct ground_settings {
    recipe_place place;
    bool visible;
    float height;
    float color[4];
    float grid;
} ground_settings;

typedef struct preview_settings {
    recipe_place place;
    camera_settings camera;
    sun_settings sun;
    sky_settings sky;
    LIST_OF(light_settings) lights;
    ground_settings ground;
    float background[4];
    bool holdout;
    float shutter;
    uint32_t shutter_samples;
    float exposure;
    float bloom;
    uint32_t samples;
    double trail;
    uint32_t sheet_frames;
} preview_settings;

extern const parameter_group preview_group;
