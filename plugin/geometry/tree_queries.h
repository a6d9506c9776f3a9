/* What can be asked of fitted trees. None of it allocates. */
#pragma once

#include "geometry/triangle_tree.h"

typedef struct nearest_point {
    int32_t triangle; /* FLN_NONE if nothing is within reach */
    float distance;   /* then the reach */
    float3 offset;    /* from the point that was asked about */
} nearest_point;

/* `guess` is a triangle that is likely to be near, or FLN_NONE. It only saves time. */
nearest_point tree_nearest(const fitted_tree *tree, float3 point, float reach, int32_t guess);

bool tree_stops_ray(const fitted_tree *tree, float3 origin, float3 direction);

/* The line in which a triangle of one tree crosses one of another. */
typedef struct crossing {
    uint32_t triangles[2];
    crossing_end ends[2];
} crossing;

typedef void (*crossing_visitor)(void *data, const crossing *found);

/* Visits every crossing, in an order that depends only on the trees. */
void trees_cross(const fitted_tree *first, const fitted_tree *second, crossing_visitor visit,
                 void *data);

static inline float crossing_length(const crossing *line)
{
    return length3(line->ends[1].point - line->ends[0].point);
}

static inline float3 crossing_middle(const crossing *line)
{
    return (line->ends[0].point + line->ends[1].point) * 0.5F;
}
