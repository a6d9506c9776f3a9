/* Meshes with their materials and decoded textures, ready to be posed and drawn. */
#pragma once

#include "model/piece.h"
#include "model/skin.h"
#include "render/shapes/mipmap.h"

/* A mesh of an asset, or a piece. Its arrays have a spare value at their end, for vgather_four. */
typedef struct mesh_part {
    const fln_mesh *mesh;
    uint32_t index; /* among the meshes of its asset */
    fln_material material;
    const mipmap *color_map; /* NULL if it has none */
    const mipmap *emission_map;
    bool is_alpha_tested; /* whether alpha can hide some of it */
    bool is_blended;      /* whether some of it may be see-through */
    uint32_t *corners;
    float *uvs; /* NULL if it has none */
    float *positions;
    float *normals;
    mesh_pose pose;
} mesh_part;

typedef struct model_parts {
    object base;
    const fln_asset *asset;
    const mipmap *textures; /* one for each of the asset's */
    mesh_part *parts;       /* one a mesh */
} model_parts;

/* Holds the asset. `twin` is NULL, or has the same asset and lends its textures. A texture that
 * cannot be decoded is a warning. */
model_parts *model_parts_create(fln_context *context, const fln_asset *asset, image_decoder decode,
                                const model_parts *twin, fln_error *error);

/* For an instance_set. `piece` must live as long as `memory`. NULL on failure. */
const mesh_part *mesh_part_of_piece(arena *memory, const piece_shape *piece, fln_error *error);
