/* Writes a bake as FBX, by patching the file that the character or the clips came from. */
#pragma once

#include "formats/common/write_options.h"
#include "formats/fbx/patch.h"

/* Fails, with the way out, if there is no FBX file to patch and `options` do not ask for a
 * skeleton alone. Call it before the work of baking. */
bool fbx_can_write(const fln_asset *asset, const fln_clip *const *clips, uint32_t clip_count,
                   const write_options *options, const char *path, fln_error *error);

/* Writes that file to `path`, binary or ASCII as it was. With no clips it is the asset's own. */
bool fbx_write(const fln_asset *asset, const fbx_baked_clip *clips, uint32_t clip_count,
               const write_options *options, const char *path, const fln_progress *progress,
               fln_error *error);
