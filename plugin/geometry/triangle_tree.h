/* A bounding volume hierarchy over triangles, four children wide. Its shape is chosen once, and its
 * boxes are refitted to each pose. */
#pragma once

#include "geometry/triangle.h"

typedef struct triangle {
    uint32_t vertices[3];
} triangle;

/* A child is a later node if it is positive, the triangle ~child if negative, and absent if 0.
 * A leaf has only triangles, any other node has none, and absent children come last. */
typedef struct tree_node {
    int32_t children[4];
} tree_node;

/* Constant once it is built, so threads may share it. Node 0 is the root. */
typedef struct triangle_tree {
    const triangle *triangles;
    uint32_t node_count;
    tree_node *nodes;
} triangle_tree;

/* Those of a node's children: for each axis, one child a lane. */
typedef struct child_boxes {
    float4 low[3];
    float4 high[3];
} child_boxes;

/* A tree in one pose. */
typedef struct fitted_tree {
    const triangle_tree *shape;
    float3 *points;       /* one a vertex */
    bounding_box *bounds; /* one a node */
    child_boxes *boxes;
} fitted_tree;

/* `triangles` must outlive the tree, and may be none. False if memory runs out. */
bool triangle_tree_build(triangle_tree *tree, const triangle *triangles, uint32_t count,
                         const float3 *points, arena *memory);

/* Makes room for a pose: write its `points`, then refit. A failure sets `memory->failed`. */
fitted_tree fitted_tree_create(const triangle_tree *shape, uint32_t vertex_count, arena *memory);
void fitted_tree_refit(fitted_tree *tree);

static inline void fitted_tree_corners(const fitted_tree *tree, uint32_t index, float3 corners[3])
{
    for (int corner = 0; corner < 3; corner++) {
        corners[corner] = tree->points[tree->shape->triangles[index].vertices[corner]];
    }
}
