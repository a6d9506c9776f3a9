/* Gives bones and weights to skirts, capes, hair and tails that have none. */
#ifndef FLOUNCE_RIGGING_H
#define FLOUNCE_RIGGING_H

#include "core.h"

#define FLN_RIGGING_ID "flounce.rigging/1"

typedef struct fln_rigged fln_rigged;

/* With no names and no selection, garments are found by their shape. Otherwise only what is chosen
 * is searched, and a choice in which nothing is found is taken as a garment. A limb never is. */
typedef struct fln_rigging_desc {
    uint32_t size;
    uint32_t bone_budget; /* the most bones to add, from 2 to 1024; 0: 48 */
    uint32_t mesh_count;
    uint32_t material_count;
    const char *const *meshes; /* names of meshes or their nodes; * and ? are wildcards */
    const char *const *materials;
    /* NULL, or for each mesh of the asset: NULL, or a byte a vertex that is not 0 if chosen. */
    const uint8_t *const *selection;
} fln_rigging_desc;

typedef struct fln_rigged_desc {
    uint32_t size;
    uint32_t first_bone; /* the new bones are this one and all later ones */
    /* The character with its new bones and weights. Bones, meshes, vertices and joints keep their
     * indices, and a mesh that changed has more joints. To bake into a patch of the source file,
     * `write` that first and load it. */
    const fln_asset *asset;
    const float *lengths;    /* of each new bone, along its own +Y axis and in its own units */
    const char *explanation; /* what was added, in lines of text for people */
} fln_rigged_desc;

typedef struct fln_rigging_api {
    /* Fails with FLN_ERROR_NOT_FOUND if nothing hangs loose, and with FLN_ERROR_UNSUPPORTED if the
     * asset has no skin. Its rig must be Y up. `desc` may be NULL. */
    fln_status (*add_bones)(const fln_asset *asset, const fln_rigging_desc *desc,
                            const fln_progress *progress, fln_rigged **rigged, fln_error *error);
    void (*release)(fln_rigged *rigged);

    /* Fills `desc` with pointers and objects that live as long as `rigged`. */
    fln_status (*describe)(const fln_rigged *rigged, fln_rigged_desc *desc, fln_error *error);

    /* Writes a .glb or .gltf, or a .vrm or .fbx if the source is one. A glTF, VRM or FBX source
     * that is written in its own format is patched. */
    fln_status (*write)(const fln_rigged *rigged, const char *path, fln_error *error);
} fln_rigging_api;

#endif
