/* A clip's file may carry the character's meshes as they were before its garments got bones. Keys
 * for those bones would move nothing there. */
#pragma once

#include "formats/fbx/match.h"
#include "model/asset.h"

/* A bone that moves a mesh of the character but none of the scene's, or FLN_NONE. Only the bones
 * that are `simulated` count, with those below them. A scene that has no skin and none of those
 * meshes holds motion alone, and gives FLN_NONE. A failure sets `memory->failed`. */
int32_t fbx_find_idle_bone(arena *memory, const fbx_scene *scene, const fln_asset *asset,
                           const fbx_match *match, const bool *simulated);
