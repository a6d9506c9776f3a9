/* What an FBX scene says of its meshes, and a copy of the file that holds nothing else. */
#pragma once

#include "formats/fbx/scene.h"

/* Strips the scene's tree to its meshes, skins, blend shapes and materials, and writes it. Models,
 * blend channels and shapes are named by their keys, since their own names need not be unique.
 * The graph is left as it was, but the tree cannot be written in any other way afterwards. */
bool fbx_write_surfaces(fbx_scene *scene, buffer *output, fln_error *error);

enum { FBX_KEY_SIZE = 16 };

/* No object's key is a part of another's. */
const char *fbx_object_key(const fbx_scene *scene, const fbx_object *object,
                           char key[FBX_KEY_SIZE]);

bool fbx_has_meshes(const fbx_scene *scene);

/* From the space of a model's mesh to its own, in the file's units. Children do not inherit it. */
fln_transform fbx_geometric_transform(const fbx_model *model);

/* From the space of the model `mesh` to that of `bone` when its skin was bound. Column-major, in
 * the file's units. */
bool fbx_inverse_bind(const fbx_scene *scene, const fbx_model *mesh, const fbx_model *bone,
                      float inverse_bind[16], fln_error *error);
