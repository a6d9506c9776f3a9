/* What an FBX scene says of its meshes. */
#pragma once

#include "formats/fbx/scene.h"

/* The skin that deforms a geometry, which may be NULL: the first, if it has any. */
const fbx_object *fbx_skin_of(const fbx_object *geometry);

bool fbx_has_meshes(const fbx_scene *scene);

/* From the space of a model's mesh to its own, in the file's units. Children do not inherit it. */
fln_transform fbx_geometric_transform(const fbx_model *model);

/* From the space of the model `mesh` to that of `bone` when its skin was bound. Column-major, in
 * the file's units. */
bool fbx_inverse_bind(const fbx_scene *scene, const fbx_model *mesh, const fbx_model *bone,
                      float inverse_bind[16], fln_error *error);
