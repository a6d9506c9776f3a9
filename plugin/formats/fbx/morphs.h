/* The blend shapes of a model's mesh, as a flat list of morph targets. */
#pragma once

#include "formats/fbx/array.h"
#include "formats/fbx/graph.h"

#define FBX_MORPH_PROPERTY "DeformPercent"

/* A channel has one shape, or several that take over from each other as its percentage grows. */
typedef struct fbx_morph {
    const fbx_object *channel;
    const fbx_object *shape;
    uint32_t stage;     /* the shape's place in the channel */
    fbx_numbers stages; /* the percentage at which each of the channel's shapes is whole */
    double rest_percent;
} fbx_morph;

typedef struct fbx_morphs {
    uint32_t count;
    fbx_morph *targets;
} fbx_morphs;

bool fbx_morphs_read(arena *memory, const fbx_object *model, fbx_morphs *morphs, fln_error *error);

float fbx_morph_weight(const fbx_morph *morph, double percent);
