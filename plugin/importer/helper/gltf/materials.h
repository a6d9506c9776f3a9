/* Prepares glTF materials for assimp, which leaves out emissive strength and UV transforms. */
#pragma once

#include "formats/gltf/builder.h"

/* Materials and textures keep their indices, and each image's URI becomes its index. */
void gltf_copy_materials(gltf_builder *builder, const gltf_document *document);

/* A mesh has one UV set here: the one that its material's colour uses. `material` may be NULL. */
int32_t gltf_material_uv_set(const json_t *material);
/* Applies that texture's KHR_texture_transform. */
void gltf_material_move_uvs(const json_t *material, float *uvs, size_t count);
