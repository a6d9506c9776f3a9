/* Finds where the triangles of two fitted trees pass through each other. */
#pragma once

#include "geometry/triangle_tree.h"

/* The line in which a triangle of one tree crosses one of another. */
typedef struct crossing {
    uint32_t triangles[2];
    crossing_end ends[2];
} crossing;

typedef void (*crossing_visitor)(void *data, const crossing *found);

/* Visits every crossing, in an order that depends only on the trees. Allocates nothing. */
void trees_cross(const fitted_tree *first, const fitted_tree *second, crossing_visitor visit,
                 void *data);

/* Lets a search pass over triangles that are neighbours, whole nodes at a time. Each array is
 * indexed by a child of the tree, and so runs both ways from its pointer. A ball is a centre, and a
 * radius in the fourth lane; a node's holds its children's. Two children are neighbours if no
 * points of their balls are `reach` apart. */
typedef struct neighbour_balls {
    const float4 *balls[2];
    float reach;
} neighbour_balls;

/* With all radii 0. NULL if memory runs out. Set the triangles' balls, and then fit the nodes'. */
float4 *tree_balls_create(const triangle_tree *shape, uint32_t triangle_count, arena *memory);
void tree_balls_fit(const triangle_tree *shape, float4 *balls);

/* Like trees_cross, but leaves out the crossings of neighbours. */
void trees_cross_except(const fitted_tree *first, const fitted_tree *second,
                        neighbour_balls neighbours, crossing_visitor visit, void *data);

static inline float crossing_length(const crossing *line)
{
    return length3(line->ends[1].point - line->ends[0].point);
}

static inline float3 crossing_middle(const crossing *line)
{
    return (line->ends[0].point + line->ends[1].point) * 0.5F;
}
