/* The inverse depth of every pixel of a view, for shadows and for occlusion. */
#pragma once

#include "render/visibility/raster.h"

/* Filters may read this far outside a map, and find nothing there. */
enum { DEPTH_MARGIN = 32 };

typedef struct depth_map {
    view seen;            /* whole tiles wide and high */
    float *inverse_depth; /* at pixel (0, 0) */
    int32_t pitch;
    work_buffer storage;
} depth_map;

/* `sorted` is working memory, and holds the view's tiles afterwards. `scratch` is per thread. */
bool depth_map_draw(fln_context *context, depth_map *map, const geometry *shapes, const view *seen,
                    const float ground[3], bins *sorted, sample_layer *scratch, fln_error *error);
