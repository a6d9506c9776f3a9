/* FBX files that hold a skeleton and no mesh. */
#pragma once

#include "formats/fbx/edit.h"
#include "model/asset.h"

/* Removes a scene's meshes, with their deformers, materials and textures. Every model stays, and
 * those that had a mesh become empty nodes. */
void fbx_remove_surfaces(const fbx_editor *editor);

/* Writes a binary file in centimetres and Y up, with a model for each bone and no take. `ids` gets
 * the id of each bone's model. */
bool fbx_write_skeleton(const fln_asset *asset, double fps, buffer *output, int64_t *ids,
                        fln_error *error);
