#include "importer/assimp_scene.h"
#include "importer/space.h"
#include "importer/weld.h"
#include "model/transform.h"

#include <string.h>

static bool names_are_unique(const imported_scene *scene, const node_map *map)
{
    for (uint32_t bone = 0; bone < scene->bone_count; bone++) {
        if (node_map_find(map, scene->names[bone]) != (int32_t)bone) {
            return false;
        }
    }
    return true;
}

static const struct aiScene *read_rig(import_job *job, bool by_ids, node_map *map, fln_error *error)
{
    const assimp_input input = {job->source->bytes, job->source->size, "dae", by_ids};
    const struct aiScene *scene = assimp_read(&input, error);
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
    node_map map;
    const struct aiScene *scene = read_rig(job, false, &map, error);
    if (scene && !names_are_unique(&job->scene, &map)) {
        /* assimp binds weights and keys by name, so the names are only kept for show. */
        const imported_scene named = job->scene;
        scene = read_rig(job, true, &map, error);
        if (named.bone_count == job->scene.bone_count) {
            job->scene.names = named.names;
        }
    }
    if (!scene || !assimp_meshes(job, scene, &map, error) ||
        !assimp_materials(job, scene, NULL, error) || !weld_meshes(job, error)) {
        return false;
    }
    assimp_clips(job, scene, &map, !strstr(job->source->bytes, "<animation_clip"));
    convert_space(&job->scene, scene->mRootNode);
    return true;
}
