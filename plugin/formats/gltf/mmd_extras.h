/* What an MMD model has that glTF has no place for: its logic, its rigid bodies and joints, and its
 * group and bone morphs. A glTF file made from one keeps them in asset.extras.flounce.mmd. */
#pragma once

#include "formats/gltf/builder.h"
#include "model/asset.h"
#include "model/imported_scene.h"

/* For a new document whose first nodes are the asset's bones. Adds nothing for other models. */
void mmd_extras_write(gltf_builder *builder, const fln_asset *asset);

/* Fills those parts of a scene that has its bones, if the file has them. The values are still to be
 * checked, and so is `memory`. False, with the scene unchanged, if the file's nodes are no longer
 * those that were written. */
bool mmd_extras_read(const gltf_document *document, arena *memory, imported_scene *scene);
