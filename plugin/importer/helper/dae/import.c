#include "importer/helper/assimp_scene.h"
#include "importer/helper/dae/cameras.h"
#include "importer/helper/dae/clips.h"
#include "importer/helper/dae/morphs.h"
#include "importer/helper/space.h"
#include "importer/helper/weld.h"
#include "model/transform.h"

static bool names_are_unique(const imported_scene *scene, const node_map *map)
{
    for (uint32_t bone = 0; bone < scene->bone_count; bone++) {
        if (node_map_find(map, scene->names[bone]) != (int32_t)bone) {
            return false;
        }
    }
    return true;
}

static const struct aiScene *read_rig(import_job *job, const assimp_input *input, node_map *map,
                                      fln_error *error)
{
    const struct aiScene *scene = assimp_read(input, error);
    const bool read = scene && assimp_rig(job, scene, true, error) &&
                      node_map_create(job, job->scene.names, map, error);
    return read ? scene : NULL;
}

/* assimp puts the file's unit and up axis in the root's transform. */
static void convert_space(imported_scene *scene, const struct aiNode *root)
{
    float values[16];
    fln_transform space;
    assimp_matrix(&root->mTransformation, values);
    transform_from_matrix(values, &space);
    scale_rig_and_clips(scene, space.scale[1]);
    scale_meshes(scene, space.scale[1]);
    turn_scene(scene, space.rotation);
}

bool import_dae(import_job *job, fln_error *error)
{
    __attribute__((cleanup(dae_close))) dae_document document = {0};
    assimp_input input = {.extension = "dae"};
    if (!dae_open(job, &document, error)) {
        return false;
    }
    const uint32_t morph_nodes = dae_expose_morphs(&document);
    if (!dae_split(&document, &input.bytes, &input.size, error)) {
        return false;
    }
    node_map map;
    const struct aiScene *scene = read_rig(job, &input, &map, error);
    if (scene && !names_are_unique(&job->scene, &map)) {
        /* assimp binds weights by name, so it gets unique ids. The names are kept for display. */
        const imported_scene named = job->scene;
        input.collada_ids = true;
        scene = read_rig(job, &input, &map, error);
        if (named.bone_count == job->scene.bone_count) {
            job->scene.names = named.names;
        }
    }
    if (!scene || !assimp_meshes(job, scene, &map, error) ||
        !assimp_materials(job, scene, NULL, error)) {
        return false;
    }
    xmlNode *const *nodes = dae_match_bones(&document);
    dae_import_cameras(&document, nodes);
    dae_gather_morphs(&document, nodes, morph_nodes);
    if (!weld_meshes(job, error) || !dae_import_clips(&document, nodes, error)) {
        return false;
    }
    convert_space(&job->scene, scene->mRootNode);
    return true;
}
