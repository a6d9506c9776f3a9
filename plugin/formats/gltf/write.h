/* Writes an asset as glTF: by patching the file that it came from if that is glTF, GLB or VRM,
 * so that all else survives, and otherwise as a complete new document. */
#pragma once

#include "formats/gltf/builder.h"
#include "model/asset.h"

/* One baked clip of the asset's rig. If `whole->origin` is the asset's source, it replaces the clip
 * with that `origin_index`, and a patch writes only the tracks of `simulated`. Any other clip is
 * added whole; formats/common/clip_names.h resolves equal names. */
typedef struct baked_clip {
    const fln_clip *whole;
    const fln_clip *simulated;
} baked_clip;

/* The asset's other clips stay as they are. The extension of `path` must pass gltf_is_output. */
bool gltf_write_asset(const fln_asset *asset, const baked_clip *clips, uint32_t count,
                      const char *path, const fln_progress *progress, fln_error *error);

/* The same document, left in `builder` to be added to and saved. `document` starts zeroed, and is
 * to be closed after the builder is freed. */
bool gltf_build_asset(gltf_builder *builder, gltf_document *document, const fln_asset *asset,
                      const baked_clip *clips, uint32_t count, const fln_progress *progress,
                      fln_error *error);

/* A new document with the asset's skeleton and these clips alone. */
bool gltf_build_animation(gltf_builder *builder, const fln_asset *asset, const baked_clip *clips,
                          uint32_t count, const fln_progress *progress, fln_error *error);
