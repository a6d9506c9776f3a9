/* Many files are saved in a frame of some clip. A garment has its modelled shape only in the pose
 * that its skin was bound in, so it is found and given bones in that. */
#pragma once

#include "model/asset.h"

/* A new reference to `asset`, or to a view of it whose rig rests in the bind pose. */
const fln_asset *asset_as_bound(const fln_asset *asset, fln_error *error);

/* The joint with the most weight, of a mesh that has joints. FLN_NONE if `memory` fails. */
int32_t mesh_heaviest_joint(const fln_mesh *mesh, arena *memory);

/* From a mesh's own space to component space, by way of one of its joints. */
matrix joint_palette(const matrix *bones, const fln_mesh *mesh, uint32_t joint);

/* Of affine matrices. */
matrix matrix_product(matrix first, matrix second);
matrix matrix_inverse(matrix given);
