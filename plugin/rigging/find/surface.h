/* All of a character's meshes at rest, as one welded graph in figure space. */
#pragma once

#include "geometry/triangle_tree.h"
#include "rigging/find/figure.h"

typedef struct surface_vertex {
    float3 point;
    float area;    /* a third of its triangles' */
    float boned;   /* its weight on the bones that garments have already */
    int32_t bone;  /* that moves it most */
    uint8_t zone;  /* ZONE_OWN as soon as such bones have a tenth of it */
    bool is_arm;   /* it follows an arm, and is as near to the bones as skin is */
    bool is_rigid; /* its mesh or material is named as a weapon, a helmet or the like */
    bool is_cloth; /* likewise, as a garment or hair */
} surface_vertex;

static inline bool has_own_bones(const surface_vertex *vertex)
{
    return vertex->boned > 0.5F;
}

typedef struct rest_surface {
    uint32_t vertex_count;
    uint32_t triangle_count;
    surface_vertex *vertices;
    triangle *triangles;
    uint32_t **welded; /* for each vertex of each mesh, its vertex here */
    /* A vertex's neighbours run from its entry here to the next. Most are listed twice. */
    uint32_t *first_neighbours;
    uint32_t *neighbours;
} rest_surface;

bool rest_surface_create(rest_surface *surface, const figure *body, arena *memory,
                         fln_error *error);

#define EACH_NEIGHBOUR(other, surface, vertex)                                                     \
    for (uint32_t at_ = (surface)->first_neighbours[vertex], other;                                \
         at_ < (surface)->first_neighbours[(vertex) + 1] &&                                        \
         (other = (surface)->neighbours[at_], true);                                               \
         at_++)

/* Connected vertices, in the order in which a flood fill reached them. */
typedef struct patch {
    uint32_t count;
    uint32_t *vertices;
} patch;

/* Fills `found`, which has room for all vertices, from `seed` through those that are `open`, and
 * closes them. */
void rest_surface_fill(const rest_surface *surface, uint32_t seed, bool *open, patch *found);
