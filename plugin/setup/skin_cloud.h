/* A sample of a character's surface at rest, sorted by the bone that moves each point most. */
#pragma once

#include "model/asset.h"
#include "model/transform.h"

typedef struct skin_cloud {
    uint32_t count;
    vec3 *points;     /* in component space */
    uint32_t *starts; /* bone b has the points from starts[b] up to starts[b + 1] */
    float *values;    /* scratch: one number a point */
} skin_cloud;

bool skin_cloud_make(const fln_asset *asset, arena *memory, skin_cloud *cloud, fln_error *error);
