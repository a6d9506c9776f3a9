/* What flounce-import hands back: a scene or an error, as one flat run of bytes. */
#pragma once

#include "base/buffer.h"
#include "model/rig_logic.h"
#include "model/source.h"

#include <flounce/asset.h>
#include <flounce/clip.h>

/* The helper's first argument. It changes with the layout, so that a stale helper refuses. */
#define BLOB_VERSION "blob-2"

/* What a file says of earlier bakes of one of its clips. */
typedef struct baked_record {
    /* For each bone, a BONE_ state of model/bake_history.h; NULL if none was baked. */
    uint8_t *bone_states;
    /* The frame rate that the clip had before any bake, and every translation, rotation and scale
     * track that its BONE_BAKED bones had, on the clip's timeline. The rest is ignored. */
    fln_clip_desc originals;
    uint32_t was_added; /* whether a bake brought the clip into the file */
} baked_record;

/* Plain arrays that nothing has checked yet. */
typedef struct imported_scene {
    uint32_t bone_count;
    uint32_t mesh_count;
    uint32_t material_count;
    uint32_t texture_count;
    uint32_t clip_count;
    uint32_t warning_count;
    uint32_t file_count;
    const char **names; /* these four have one entry a bone */
    int32_t *parents;
    fln_transform *rest;
    int32_t *bone_nodes; /* as in source_file */
    fln_mesh *meshes;
    fln_material *materials;
    fln_texture *textures;
    fln_clip_desc *clips; /* a clip's place here is its origin_index */
    baked_record *baked;  /* one a clip; may be NULL */
    const char **warnings;
    fln_file *files; /* read, missed or named, besides the source itself */
    rig_logic logic;
    rigid_bodies physics;
    morph_table morphs;
    named_motion motion;
} imported_scene;

/* Room that spares most blobs from being copied as they grow. */
static inline size_t blob_likely_size(const source_file *source)
{
    return source->size < (64U << 20) ? 2 * source->size : 128U << 20;
}

void blob_write_scene(buffer *bytes, const imported_scene *scene);
void blob_write_error(buffer *bytes, const fln_error *error);

/* Gives the error that the blob holds, or FLN_ERROR_IMPORTER if it is damaged. Every array of
 * the scene is as long as its counts say, and points into `memory` or into `bytes`, which must be
 * aligned to 8. The values themselves are for the model's constructors to check. */
bool blob_read(arena *memory, const char *bytes, size_t size, imported_scene *scene,
               fln_error *error);
