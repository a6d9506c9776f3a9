#include "importer/assimp_scene.h"
#include "importer/gltf_parts.h"
#include "model/bake_history.h"

static bool check_extensions(const gltf_document *document, fln_error *error)
{
    static const char *const unreadable[] = {"EXT_meshopt_compression", "KHR_meshopt_compression"};
    for (size_t i = 0; i < COUNT_OF(unreadable); i++) {
        if (gltf_lists(json_object_get(document->root, "extensionsRequired"), unreadable[i])) {
            return fail(error, FLN_ERROR_UNSUPPORTED,
                        "the extension %s is unsupported; export it without compression, and "
                        "compress it after baking",
                        unreadable[i]);
        }
    }
    return true;
}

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

static void read_baked_records(import_job *job, const gltf_document *document)
{
    imported_scene *scene = &job->scene;
    const json_t *extras = json_object_get(json_object_get(document->root, "asset"), "extras");
    const json_t *clips = json_object_get(json_object_get(extras, "flounce"), "clips");
    scene->baked = JOB_NEW(job, baked_record, scene->clip_count);
    for (size_t i = 0; i < json_array_size(clips); i++) {
        const uint32_t clip = (uint32_t)gltf_link(json_array_get(clips, i), "animation");
        const json_t *bones = json_object_get(json_array_get(clips, i), "bones");
        if (clip < scene->clip_count) {
            baked_record *record = &scene->baked[clip];
            record->bone_states = JOB_NEW(job, uint8_t, scene->bone_count);
            for (uint32_t bone = 0; bone < scene->bone_count; bone++) {
                record->bone_states[bone] =
                    gltf_lists(bones, scene->names[bone]) ? BONE_BAKED_LOST : BONE_NOT_BAKED;
            }
        }
    }
}

bool import_gltf(import_job *job, fln_error *error)
{
    /* The scene points into it, so it stays open. */
    gltf_document *document = JOB_NEW(job, gltf_document, 1);
    uint32_t shown = 0;
    if (!gltf_open(document, job->source, error) || !check_extensions(document, error) ||
        !check_objects(document, error) || !gltf_import_rig(job, document, &shown, error) ||
        !gltf_import_clips(job, document, error) || !import_surfaces(job, document, shown, error)) {
        return false;
    }
    read_baked_records(job, document);
    return true;
}
