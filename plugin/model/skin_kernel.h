/* The inner loop of model/skin.h. */
#pragma once

#include "base/isa.h"

#include <flounce/asset.h>

typedef struct skin_run {
    const fln_mesh *mesh;
    const float *palette; /* 16 floats a joint */
    const float *morph_weights;
    const uint32_t *vertices; /* NULL for `count` in a row from `first` */
    uint32_t first;
    uint32_t count;
    float *positions; /* of the run's first vertex */
    float *normals;
} skin_run;

KERNEL_DECLARE(void, skin_run_vertices, (const skin_run *run));
