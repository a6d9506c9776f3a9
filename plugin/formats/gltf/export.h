/* Writes all of an asset but its clips into a new glTF document. */
#pragma once

#include "formats/gltf/tracks.h"

/* Bone n becomes node n. `targets` is filled from `memory`. */
bool gltf_export_asset(gltf_builder *builder, const fln_asset *asset, arena *memory,
                       gltf_targets *targets, fln_error *error);

/* The same with no mesh or material. Skins still say which nodes are joints and how they are
 * bound, so that readers build the skeleton that the character has. */
bool gltf_export_skeleton(gltf_builder *builder, const fln_asset *asset, arena *memory,
                          gltf_targets *targets, fln_error *error);

/* Materials keep their indices. */
void gltf_export_materials(gltf_builder *builder, const fln_asset *asset);

/* `joint_places` gives each of the mesh's joints its place in the node's skin. */
json_t *gltf_export_primitive(gltf_builder *builder, const fln_asset *asset, const fln_mesh *mesh,
                              const uint16_t *joint_places);
