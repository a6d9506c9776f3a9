/* The `model` room has the validated data that all engines share: rigs, clips, meshes, colliders
 * and wind. An asset is one character. Its meshes always have normals, and weights that sum to
 * 1. */
#pragma once

#include "model/clip.h"
#include "platform/threads.h"

#include <flounce/asset.h>

/* An object that is made from an asset when it is first needed. It must not hold the asset. */
typedef struct asset_cache {
    mutex lock;
    const void *kept;
} asset_cache;

/* See quality/shared_outfit.h and bake/cleanup/shared_model.h. */
enum { CACHED_OUTFIT, CACHED_CLEANUP_MODEL, ASSET_CACHES };

struct fln_asset {
    object base;
    const fln_rig *rig;
    const source_file *source; /* NULL for a host's arrays */
    uint32_t mesh_count;
    uint32_t material_count;
    uint32_t texture_count;
    uint32_t clip_count;
    uint32_t warning_count;
    uint32_t file_count;
    fln_mesh *meshes;
    fln_material *materials;
    fln_texture *textures;
    const fln_clip **clips;
    const char **warnings;
    const fln_file *files; /* those of the load */
    asset_cache *caches;
};

/* Checks and copies the arrays, and holds the rig, the clips and `source`. */
fln_asset *asset_create(const fln_asset_desc *desc, const source_file *source, fln_error *error);

/* FLN_NONE, with an error that suggests the nearest name. */
int32_t asset_find_clip(const fln_asset *asset, const char *name, fln_error *error);
