/* A prop's triangles, in pieces that move as one. It depends on neither the prop's place nor its
 * clip, and is constant once made, so clips and threads share it. */
#pragma once

#include "geometry/triangle_tree.h"
#include "model/asset.h"

/* One mesh that deforms, or all the rigid meshes that move with one bone. */
typedef struct shape_piece {
    const fln_mesh *mesh; /* NULL if it is rigid */
    int32_t bone;         /* of a rigid piece; FLN_NONE if nothing can move it */
    uint32_t vertex_count;
    uint32_t *vertices; /* which of the mesh's they are */
    uint32_t triangle_count;
    triangle *triangles;
    /* For each triangle, whether a solid lies behind it. The others are sheets, with two sides. */
    bool *is_boundary;
    triangle_tree tree;
    /* At rest: in the bone's unit_frame if there is one, and otherwise in the prop's space. */
    fitted_tree rest;
} shape_piece;

typedef struct prop_shape {
    const fln_asset *asset;
    uint32_t piece_count;
    shape_piece *pieces;
} prop_shape;

/* Leaves out the skin of the bones flagged in `swings`, which may be NULL, and of all below them.
 * `asset` must outlive the shape. False if memory runs out. */
bool prop_shape_create(prop_shape *shape, const fln_asset *asset, const bool *swings,
                       arena *memory);

/* A bone's matrix, without the scale that it has at rest. */
matrix unit_frame(const fln_rig *rig, const matrix *bones, int32_t bone);
