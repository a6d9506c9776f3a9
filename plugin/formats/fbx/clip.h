/* Turns an FBX take into linear tracks, sampled at every frame, key and step of the solver. */
#pragma once

#include "formats/fbx/rig.h"

/* Fills the clips of `imported`, whose bones fbx_rig_read has filled, and what earlier bakes
 * did to each. The scene is left with the curves that those bakes replaced. */
bool fbx_clips_read(arena *memory, fbx_rig *rig, imported_scene *imported, fln_error *error);
