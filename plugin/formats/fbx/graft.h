/* Adds a character's jiggle bones to a clip's file that was exported without them. */
#pragma once

#include "formats/fbx/edit.h"
#include "formats/fbx/match.h"

/* Adds a model, at rest, for each `wanted` bone that has none, with those of its ancestors and
 * descendants that have none either. The scene must be written and read again to show them.
 * `added` counts them. */
bool fbx_graft_bones(fbx_editor *editor, const fln_rig *rig, const fbx_match *match,
                     const bool *wanted, uint32_t *added, fln_error *error);
