/* A character's triangles as one welded surface, with nothing but their shape and their bones. */
#pragma once

#include "geometry/triangle_tree.h"
#include "model/asset.h"

typedef struct skinned_surface {
    uint32_t vertex_count;
    uint32_t triangle_count;
    triangle *triangles;
    float3 *rest; /* in component space */
    /* A vertex's influences run from its entry here to the next, the heaviest first. */
    uint32_t *first_influences;
    int32_t *bones;
    float4 *offsets; /* the place in the bone's space times the weight, and then the weight */
    triangle_tree tree;
} skinned_surface;

/* All meshes that can be seen, with their morphs at the meshes' own weights. Not yet welded, and
 * with no tree. These two return false if memory runs out. */
bool skinned_surface_gather(skinned_surface *surface, const fln_asset *asset, arena *memory);

/* The chosen triangles of `whole`, or all if `chosen` is NULL, with a tree. Vertices in one cell
 * of a grid of that size become one of them, which welds a surface if the cell is tiny and
 * simplifies it otherwise (vertex clustering). A face that is there twice counts once. */
bool skinned_surface_weld(skinned_surface *surface, const skinned_surface *whole,
                          const uint32_t *chosen, uint32_t count, float cell, arena *memory);

/* `bones` are the rig's component-space matrices. */
static inline float3 skinned_vertex(const skinned_surface *surface, const matrix *bones,
                                    uint32_t vertex)
{
    float3 sum = {0};
    for (uint32_t i = surface->first_influences[vertex]; i < surface->first_influences[vertex + 1];
         i++) {
        sum += matrix_times(&bones[surface->bones[i]], surface->offsets[i]);
    }
    return sum;
}

/* Skins the surface into a tree that was made for it, and refits that. */
void skinned_surface_pose(const skinned_surface *surface, const matrix *bones, fitted_tree *posed);
/* Such a tree, fitted at rest. A failure sets `memory->failed`. */
fitted_tree skinned_surface_at_rest(const skinned_surface *surface, arena *memory);

static inline void skinned_rest_corners(const skinned_surface *surface, uint32_t index,
                                        float3 corners[3])
{
    for (int corner = 0; corner < 3; corner++) {
        corners[corner] = surface->rest[surface->triangles[index].vertices[corner]];
    }
}

/* The bone that moves a triangle most. */
int32_t skinned_triangle_bone(const skinned_surface *surface, uint32_t index);
