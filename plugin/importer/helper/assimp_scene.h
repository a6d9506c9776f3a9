/* Reads a file with assimp, and converts the parts of its scene. All stay in the file's own units
 * and axes; see space.h. */
#pragma once

#include "formats/gltf/document.h"
#include "importer/helper/job.h"

#include <assimp/scene.h>

typedef struct assimp_input {
    const char *bytes;
    size_t size;
    const char *extension; /* picks assimp's reader: "glb", "fbx", "dae" or "bvh" */
    bool collada_ids;      /* names nodes by their ids, which are unique */
} assimp_input;

/* Triangulated, with FBX pivots and takes left out. The scene lives until the process ends. */
const struct aiScene *assimp_read(const assimp_input *input, fln_error *error);

/* assimp's matrices are row-major. */
void assimp_matrix(const struct aiMatrix4x4 *given, float matrix[16]);

/* Which bone each of assimp's node names stands for. */
typedef struct node_map {
    uint32_t count;
    struct node_entry *entries;
} node_map;

/* `keys` has one entry a bone of the job's scene: the name that assimp knows it by, or NULL. */
bool node_map_create(import_job *job, const char *const *keys, node_map *map, fln_error *error);
/* The first bone with that key, or FLN_NONE. */
int32_t node_map_find(const node_map *map, const char *key);

typedef struct listed_node {
    const struct aiNode *node;
    int32_t parent; /* its place in the list */
} listed_node;

typedef struct node_list {
    size_t count;
    const listed_node *items;
} node_list;

/* Depth first, from the root. */
node_list assimp_nodes(import_job *job, const struct aiScene *scene);

/* Makes a bone of every node. With `skip_root`, the root's children are the top-level bones. */
bool assimp_rig(import_job *job, const struct aiScene *scene, bool skip_root, fln_error *error);
/* Makes the one clip of a BVH file, named after the file. */
void assimp_clip(import_job *job, const struct aiScene *scene, const node_map *map);

/* One mesh for each use of one by a mapped node, in the order of a depth-first walk. Each has its
 * own arrays in the job's memory, which the caller may change. Vertices stay as assimp has them,
 * one a polygon corner in most formats, until weld_meshes. */
bool assimp_meshes(import_job *job, const struct aiScene *scene, const node_map *map,
                   fln_error *error);
/* Materials keep assimp's indices. `document` is the source's if that is glTF, else NULL. */
bool assimp_materials(import_job *job, const struct aiScene *scene, gltf_document *document,
                      fln_error *error);
