#include "formats/gltf/mmd_extras.h"
#include "formats/gltf/record.h"
#include "importer/helper/assimp_scene.h"
#include "importer/helper/gltf/parts.h"
#include "importer/helper/gltf/vrm_constraints.h"

/* Reading takes anything else for an empty object, but a patch could not add to it. */
static bool check_objects(const gltf_document *document, fln_error *error)
{
    static const char *const lists[] = {"animations", "buffers", "nodes", "scenes"};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (int32_t item = 0; (size_t)item < gltf_count(document, lists[i]); item++) {
            if (!json_is_object(gltf_item(document, lists[i], item))) {
                return fail(error, FLN_ERROR_FORMAT, "the file is damaged: /%s/%d is not an object",
                            lists[i], item);
            }
        }
    }
    return true;
}

static bool import_surfaces(import_job *job, gltf_document *document, uint32_t shown,
                            fln_error *error)
{
    SCRATCH_BUFFER(file, job->context);
    if (!gltf_simplify(job, document, shown, &file, error)) {
        return false;
    }
    const char **keys = JOB_NEW(job, const char *, job->scene.bone_count);
    for (uint32_t bone = 0; bone < job->scene.bone_count; bone++) {
        keys[bone] = arena_format(&job->memory, "%u", bone);
    }
    const struct aiScene *scene = assimp_read(&(assimp_input){file.data, file.size, "glb"}, error);
    node_map map;
    return scene && node_map_create(job, keys, &map, error) &&
           assimp_meshes(job, scene, &map, error) && assimp_materials(job, scene, document, error);
}

bool import_gltf(import_job *job, fln_error *error)
{
    /* The scene points into it, so it stays open. */
    gltf_document *document = JOB_NEW(job, gltf_document, 1);
    uint32_t shown = 0;
    if (!gltf_open(document, job->source, error)) {
        return false;
    }
    document->decode_view = gltf_decode_meshopt;
    if (!check_objects(document, error) || !gltf_import_rig(job, document, &shown, error)) {
        return false;
    }
    vrm_import_constraints(job, document);
    gltf_import_cameras(job, document);
    job->scene.was_fbx =
        json_is_true(json_object_get(gltf_find_own_extras(document->root), "from_fbx"));
    if (!mmd_extras_read(document, &job->memory, &job->scene)) {
        job_warn(job,
                 "its nodes have changed since it was made from a PMX file, so that file's IK, "
                 "inherited turns and physics no longer apply; bake from the PMX file");
    }
    return gltf_import_clips(job, document, error) && gltf_import_bakes(job, document, error) &&
           import_surfaces(job, document, shown, error);
}
