/* The part of a mesh that lies in one band, and the material that it takes in a document. */
#pragma once

#include "formats/gltf/builder.h"
#include "model/asset.h"

/* Only the vertices that the band's triangles use. A failure sets `memory->failed`. */
fln_mesh mesh_in_band(arena *memory, const fln_mesh *mesh, const uint8_t *triangle_bands,
                      uint32_t band);

/* The document's material for one of the asset's meshes, or FLN_NONE. If that material moves its
 * UVs or reads another set, a copy is added, since loading has done both to the mesh already. */
int32_t gltf_material_for(gltf_builder *builder, const fln_asset *asset, uint32_t mesh);
