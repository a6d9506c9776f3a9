/* Puts new bones and weights into the file that the character came from. */
#pragma once

#include "formats/gltf/builder.h"
#include "geometry/key_set.h"
#include "rigging/rigged.h"

bool rigged_write(const fln_rigged *rigged, const char *path, fln_error *error);

/* The builder extends the source's document. Errors of these two do not name the file. */
bool patch_gltf(const fln_rigged *rigged, gltf_builder *builder, fln_error *error);
bool patch_fbx(const fln_rigged *rigged, const char *path, buffer *output, fln_error *error);

/* From the space of a rigid mesh on `node` to that in which the skin of the bone above was bound.
 */
matrix into_bind_space(const fln_asset *asset, int32_t node);
/* Gives a primitive and its morphs new, moved vertices. `done` remembers the accessors that were
 * moved by this matrix, as primitives share them. */
bool move_primitive(gltf_builder *builder, json_t *primitive, matrix by, json_t *done,
                    fln_error *error);

/* Loading splits, joins and reorders vertices, so a file's own are found again by position. These
 * are the new weights of the meshes on one node. */
typedef struct node_weights {
    int32_t node;            /* a bone */
    const fln_mesh *changed; /* one of those meshes, with its new joints */
    bool was_rigid;
    float cell;
    key_set cells;
    const added_weights **found; /* one a cell */
} node_weights;

/* Steps to the next node that has new weights; `next_mesh` starts at 0. False after the last, or if
 * `memory` fails. */
bool next_node_weights(const fln_rigged *rigged, uint32_t *next_mesh, node_weights *weights,
                       arena *memory);

/* For a position in the meshes' own space. NULL if the vertex keeps its weights. */
const added_weights *node_weights_at(const node_weights *weights, float3 position);
