/* A character as a reader gives it, before the model's constructors have checked it. */
#pragma once

#include "model/rig_logic.h"
#include "model/source.h"

#include <flounce/asset.h>
#include <flounce/clip.h>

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
    uint32_t was_fbx;   /* whether a bake converted the file from one */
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
    file_cameras cameras;
    rigid_bodies physics;
    morph_table morphs;
    named_motion motion;
} imported_scene;
