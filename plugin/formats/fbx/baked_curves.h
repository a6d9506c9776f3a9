/* Writes a bake's keys into the curves of a take, and restores the originals. A baked curve is
 * named "Flounce". A custom record in it, which other programs ignore, holds the curve that it
 * replaced, or says that there was none. */
#pragma once

#include "formats/fbx/edit.h"
#include "formats/fbx/keys.h"

/* Makes a part of a model's transform follow `keys` between the first and the last of them, in
 * every layer that plays. Other takes that shared its curves keep them. Without `keeps_originals`
 * the curves that are replaced are baked ones, and are not kept. */
bool fbx_bake_curves(fbx_editor *editor, const fbx_take *take, const fbx_model *model,
                     fbx_part part, const fbx_keys *keys, bool keeps_originals, fln_error *error);

/* A BONE_ state of model/bake_history.h. */
uint8_t fbx_bake_state(const fbx_take *take, const fbx_model *model);

/* Restores the original curves of a model in the state BONE_BAKED, for takes opened afterwards. */
void fbx_restore_curves(fbx_tree *tree, const fbx_take *take, const fbx_model *model);
