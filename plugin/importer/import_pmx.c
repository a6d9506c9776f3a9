#include "importer/assimp_scene.h"
#include "importer/space.h"
#include "importer/weld.h"

/* The format states no unit; this is the one that its tools agree on. */
static const float METRES_PER_UNIT = 0.08F;

bool import_pmx(import_job *job, fln_error *error)
{
    const assimp_input input = {job->source->bytes, job->source->size, "pmx"};
    const struct aiScene *scene = assimp_read(&input, error);
    node_map map;
    if (!scene || !assimp_rig(job, scene, true, error) ||
        !node_map_create(job, job->scene.names, &map, error) ||
        !assimp_meshes(job, scene, &map, error) || !assimp_materials(job, scene, NULL, error) ||
        !weld_meshes(job, error)) {
        return false;
    }
    scale_rig_and_clips(&job->scene, METRES_PER_UNIT);
    scale_meshes(&job->scene, METRES_PER_UNIT);
    return true;
}
