/* The file that an asset was loaded from, kept so that a bake can patch it. The room `formats` has
 * a subfolder for each format, with its parser and its writer. */
#pragma once

#include "base/object.h"
#include "model/file_cameras.h"
#include "model/named_motion.h"
#include "model/rigid_bodies.h"

typedef enum source_format {
    SOURCE_GLTF, /* JSON text */
    SOURCE_GLB,  /* also VRM and VRMA */
    SOURCE_FBX,
    SOURCE_DAE,
    SOURCE_BVH,
    SOURCE_PMX,
    SOURCE_VMD
} source_format;

typedef struct source_file {
    object base;
    const char *path;
    const char *folder; /* the one that holds it: absolute, and with no link in it */
    source_format format;
    bool is_from_fbx; /* it is one, or a bake converted it from one */
    const char *bytes;
    size_t size;
    uint32_t folder_count;
    const char *const *folders; /* where else it may read files */
    /* For each bone of the file's own rig: its glTF node index, or its place among the FBX
     * models; FLN_NONE for a bone that loading added. */
    uint32_t bone_count;
    const int32_t *bone_nodes;
    file_cameras cameras;
    /* What only MMD's files have; otherwise empty. */
    rigid_bodies physics;
    morph_table morphs;
    named_motion motion;
} source_file;
