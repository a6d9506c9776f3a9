/* The steps of importing PMX. */
#pragma once

#include "formats/mmd/pmx.h"
#include "importer/helper/job.h"

/* Bone 0 is added by the importer, and holds the meshes. */
enum { PMX_MESH_BONE = 0 };

typedef struct pmx_import {
    import_job *job;
    pmx_model model;
    int32_t *bones; /* for each bone of the file, the scene's */
} pmx_import;

/* The scene's bone for an index of the file, or FLN_NONE. */
static inline int32_t pmx_scene_bone(const pmx_import *import, int32_t index)
{
    return (uint32_t)index < import->model.bone_count ? import->bones[index] : FLN_NONE;
}

/* Lists inherited turns and moves and IK in deform order. Needs the bones and the rigid bodies. */
void pmx_import_logic(const pmx_import *import);

/* One mesh a material. Vertex morphs become morph targets, in the file's order. */
bool pmx_import_meshes(const pmx_import *import, fln_error *error);

void pmx_import_materials(const pmx_import *import);
