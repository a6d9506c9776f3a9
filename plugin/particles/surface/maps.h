/* A dissolve as pictures, for an engine's own shaders and particles. All have 4 floats a pixel. */
#pragma once

#include "particles/surface/posing.h"

enum { MAP_POSITION, MAP_NORMAL, MAP_EDGE, MAP_COUNT };

/* Each pixel follows one point. The points are spread evenly over the whole surface. */
typedef struct surface_maps {
    fln_context *context;
    const dissolve_field *field;
    uint32_t count;
    surface_point *points;
    float *values;
    surface_pose pose;
    float *pixels[MAP_COUNT];
} surface_maps;

bool surface_maps_create(surface_maps *maps, fln_context *context, arena *memory,
                         const fln_asset *asset, const dissolve_field *field, uint32_t count,
                         fln_error *error);
/* Position has the field as alpha. Edge has the edge rate as RGB, and alpha 0 where dissolved. */
void surface_maps_fill(surface_maps *maps, const scene_moment *moment, double time);
