/* Turns an FBX take into linear tracks. */
#pragma once

#include "formats/fbx/rig.h"
#include "formats/fbx/times.h"

/* Where a take is sampled: at every frame, and at every step of the solver. */
bool fbx_clip_times(const fbx_take *take, arena *memory, fbx_times *times, fln_error *error);

/* Fills the clips of `imported`, whose bones fbx_rig_read has filled, and says which bones of
 * each were baked before. */
bool fbx_clips_read(arena *memory, fbx_rig *rig, imported_scene *imported, fln_error *error);
