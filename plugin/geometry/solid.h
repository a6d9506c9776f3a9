/* A skinned surface as the boundary of a solid, although it may have holes and inner parts. */
#pragma once

#include "geometry/skinned_surface.h"
#include "geometry/tree_queries.h"

/* Drops the triangles that the surface itself hides at rest, and turns the others outward. Rays
 * start `gap` off the surface. False if memory runs out. */
bool solid_keep_outside(skinned_surface *surface, float gap, arena *memory);

/* For each triangle, whether the inside lies behind it at rest, by the winding number `depth`
 * behind it. The others are loose sheets, such as a collar. NULL if memory runs out. */
bool *solid_flag_boundary(const skinned_surface *surface, float depth, arena *memory);

/* Such a surface in one pose. */
typedef struct solid {
    const fitted_tree *tree;
    const bool *is_boundary;
    const bool *is_left_out; /* for each triangle; may be NULL */
} solid;

typedef struct signed_distance {
    float3 outward;   /* the gradient */
    float distance;   /* negative inside */
    int32_t triangle; /* FLN_NONE if none is within reach; the point then counts as outside */
} signed_distance;

/* `reach` and `guess` are those of tree_nearest. */
signed_distance solid_distance(const solid *body, float3 point, float reach, int32_t guess);
