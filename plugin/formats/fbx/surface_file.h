/* An FBX file for assimp to read: a scene's meshes, skins, blend shapes and materials, and no
 * record besides, since assimp refuses a whole file for any that it does not know. */
#pragma once

#include "formats/fbx/scene.h"

/* All models lie at the top, in the scene's order, with no transform. Models, blend channels and
 * shapes are named by their keys, since their own names need not be unique. */
bool fbx_write_surfaces(const fbx_scene *scene, buffer *output, fln_error *error);

enum { FBX_KEY_SIZE = 16 };

/* A unique name for the object. No key is a substring of another. */
const char *fbx_object_key(const fbx_scene *scene, const fbx_object *object,
                           char key[FBX_KEY_SIZE]);
