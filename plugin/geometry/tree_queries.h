/* What can be asked of fitted trees. None of it allocates. */
#pragma once

#include "geometry/tree_crossings.h"

typedef struct nearest_point {
    int32_t triangle; /* FLN_NONE if nothing is within reach */
    float distance;   /* then the reach */
    float3 offset;    /* from the point that was asked about */
} nearest_point;

/* `guess` is a triangle that is likely to be near, or FLN_NONE. It only saves time. */
nearest_point tree_nearest(const fitted_tree *tree, float3 point, float reach, int32_t guess);
/* The same among the triangles that are not flagged. `is_left_out` may be NULL. */
nearest_point tree_nearest_except(const fitted_tree *tree, const bool *is_left_out, float3 point,
                                  float reach, int32_t guess);

/* The leaf at or below `node` of any triangle that stops the ray, or FLN_NONE. */
int32_t tree_stopping_leaf(const fitted_tree *tree, int32_t node, float3 origin, float3 direction);

static inline bool tree_stops_ray(const fitted_tree *tree, float3 origin, float3 direction)
{
    return tree_stopping_leaf(tree, 0, origin, direction) != FLN_NONE;
}
