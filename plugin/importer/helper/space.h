/* Brings an imported scene to metres and Y up, leaving every bone its own axes. */
#pragma once

#include "importer/blob.h"

/* Scale translations; and vertices, morph offsets and inverse binds. */
void scale_rig_and_clips(imported_scene *scene, float metres_per_unit);
void scale_meshes(imported_scene *scene, float metres_per_unit);

/* Multiplies a rotation into the top-level bones and their tracks. */
void turn_scene(imported_scene *scene, const float turn[4]);
