/* The world-space corners of a set of quads or pieces. */
#pragma once

#include "render/shapes/geometry.h"

static inline uint32_t corners_per_instance(const instance_set *set)
{
    return set->piece ? set->piece->mesh->vertex_count : 4;
}

/* Writes 3 floats a corner. */
void corners_place(fln_context *context, const instance_set *set, float *corners);
