#include "importer/load.h"

#include "base/bounds.h"
#include "base/context.h"
#include "base/files.h"
#include "base/process.h"
#include "base/text.h"
#include "importer/blob.h"
#include "importer/load_files.h"
#include "importer/source_format.h"
#include "model/bake_history.h"
#include "model/logic_keys.h"

#include <string.h>

#define IMPORTER_NAME "flounce-import"
/* Less would shrink a wig or a cape that comes alone on a whole skeleton. */
#define FAR_PAST_BODY 2.5F
#define LOAD_STAGE "load"

static const char **copy_texts(arena *memory, const char *const *texts, uint32_t count)
{
    const char **copies = ARENA_NEW(memory, const char *, count);
    for (uint32_t i = 0; copies && i < count; i++) {
        copies[i] = arena_string(memory, texts[i]);
    }
    return copies;
}

static bool check_desc(const fln_load_desc *desc, fln_error *error)
{
    if (!(desc->timeout >= 0)) {
        return fail(error, FLN_ERROR_ARGUMENT, "fln_load_desc: `timeout` must be 0 or more");
    }
    for (uint32_t i = 0; i < desc->folder_count; i++) {
        if (!desc->folders || !desc->folders[i]) {
            return fail(error, FLN_ERROR_ARGUMENT, "fln_load_desc: folder %u is NULL", i);
        }
    }
    return true;
}

static source_file *read_source(fln_context *context, const char *path, const fln_load_desc *desc,
                                fln_error *error)
{
    source_file *source = object_create(context, sizeof *source, error);
    if (!source) {
        return NULL;
    }
    arena *memory = &source->base.memory;
    char *bytes = NULL;
    const bool read = file_read(memory, path, LIMIT_FILE_BYTES, &bytes, &source->size, error);
    source->bytes = bytes;
    source->path = arena_string(memory, path);
    source->folder_count = desc->folder_count;
    source->folders = copy_texts(memory, desc->folders, desc->folder_count);
    return object_finish_creating(source, read, error);
}

static const char **importer_arguments(arena *memory, const source_file *source)
{
    enum { FIXED = 3 };
    const char **arguments =
        ARENA_NEW(memory, const char *, (size_t)source->folder_count + FIXED + 1);
    if (arguments) {
        arguments[0] = process_locate(memory, IMPORTER_NAME);
        arguments[1] = BLOB_VERSION;
        arguments[2] = source->path;
        memcpy(arguments + FIXED, source->folders, source->folder_count * sizeof *arguments);
    }
    return arguments;
}

static bool explain_end(const process_request *request, process_result *result, size_t reply_size,
                        fln_error *error)
{
    utf8_mend(result->detail);
    switch (result->end) {
    case PROCESS_NOT_STARTED:
        return fail(error, FLN_ERROR_IMPORTER,
                    "cannot start the importer %s (%s); it belongs beside the plugin",
                    request->arguments[0], result->detail);
    case PROCESS_CRASHED:
        return fail(error, FLN_ERROR_IMPORTER,
                    "the importer crashed (%s); the file may be damaged or cut off, so export it "
                    "again",
                    result->detail);
    case PROCESS_TIMED_OUT:
        return fail(error, FLN_ERROR_IMPORTER,
                    "the importer was stopped after %g s; the file may be damaged, or need a "
                    "longer timeout",
                    request->timeout);
    case PROCESS_OVERFLOWED:
        return fail(error, FLN_ERROR_LIMIT, "the scene is larger than %llu MiB; split the file",
                    LIMIT_SCENE_BYTES >> 20);
    case PROCESS_ENDED:
        break;
    }
    if (reply_size == 0 && result->detail[0]) {
        return fail(error, FLN_ERROR_IMPORTER, "the importer failed: %s", result->detail);
    }
    return true;
}

static bool run_importer(const source_file *source, double timeout, const fln_progress *progress,
                         buffer *reply, fln_error *error)
{
    SCRATCH_ARENA(scratch, source->base.context);
    const process_request request = {.arguments = importer_arguments(&scratch, source),
                                     .input = source->bytes,
                                     .input_size = source->size,
                                     .max_output = LIMIT_SCENE_BYTES,
                                     .timeout = timeout > 0 ? timeout : LIMIT_IMPORT_SECONDS,
                                     .progress = progress,
                                     .stage = LOAD_STAGE};
    if (scratch.failed) {
        return fail_memory(error);
    }
    process_result result;
    buffer_reserve(reply, blob_likely_size(source));
    return process_run(&request, reply, &result, error) &&
           explain_end(&request, &result, reply->size, error);
}

static bool keep_links(source_file *source, const imported_scene *scene, fln_error *error)
{
    arena *memory = &source->base.memory;
    source->bone_nodes = ARENA_COPY(memory, scene->bone_nodes, scene->bone_count);
    source->bone_count = scene->bone_count;
    source->is_from_fbx = source->format == SOURCE_FBX || scene->was_fbx;
    source->cameras = scene->cameras;
    source->physics = scene->physics;
    source->morphs = scene->morphs;
    source->motion = scene->motion;
    return file_cameras_adopt(&source->cameras, scene->bone_count, memory, error) &&
           rigid_bodies_adopt(&source->physics, scene->bone_count, memory, error) &&
           morph_table_adopt(&source->morphs, scene->bone_count, memory, error) &&
           named_motion_adopt(&source->motion, memory, error);
}

static fln_clip *with_history(const fln_clip *clip, const baked_record *record, fln_error *error)
{
    const uint8_t *states = record->bone_states;
    const fln_clip *originals = clip_create(clip->rig, &record->originals, error);
    const fln_clip *restored =
        originals ? clip_with_originals(clip, originals, states, error) : NULL;
    const fln_clip *unbaked = restored ? logic_solve_own(restored, error) : NULL;
    fln_clip *result = unbaked ? clip_with_history(clip, unbaked, states, error) : NULL;
    object_release(unbaked);
    object_release(restored);
    object_release(originals);
    return result;
}

static bool create_clips(const fln_rig *rig, const source_file *source, const imported_scene *scene,
                         const fln_clip **clips, fln_error *error)
{
    for (uint32_t i = 0; i < scene->clip_count; i++) {
        const baked_record *record = scene->baked ? &scene->baked[i] : &(baked_record){0};
        fln_clip *keyed = clip_create(rig, &scene->clips[i], error);
        if (!keyed || !clip_set_origin(keyed, source, (int32_t)i, error)) {
            object_release(keyed);
            return false;
        }
        keyed->was_added = record->was_added != 0;
        const fln_clip *clip = keyed;
        if (record->bone_states) {
            clip = with_history(keyed, record, error);
            object_release(keyed);
        }
        clips[i] = clip ? logic_solve_own(clip, error) : NULL;
        object_release(clip);
        if (!clips[i]) {
            return false;
        }
    }
    return true;
}

static fln_asset *create_asset(const fln_rig *rig, const source_file *source,
                               const imported_scene *scene, fln_error *error)
{
    SCRATCH_ARENA(scratch, rig->base.context);
    const fln_clip **clips = ARENA_NEW(&scratch, const fln_clip *, scene->clip_count);
    if (!clips) {
        fail_memory(error);
        return NULL;
    }
    const fln_asset_desc desc = {.size = sizeof desc,
                                 .mesh_count = scene->mesh_count,
                                 .material_count = scene->material_count,
                                 .texture_count = scene->texture_count,
                                 .clip_count = scene->clip_count,
                                 .warning_count = scene->warning_count,
                                 .rig = rig,
                                 .meshes = scene->meshes,
                                 .materials = scene->materials,
                                 .textures = scene->textures,
                                 .clips = clips,
                                 .warnings = scene->warnings};
    fln_asset *asset =
        create_clips(rig, source, scene, clips, error) ? asset_create(&desc, source, error) : NULL;
    for (uint32_t i = 0; i < scene->clip_count; i++) {
        object_release(clips[i]);
    }
    return asset ? object_finish_creating(asset, asset_list_files(asset, scene, error), error)
                 : NULL;
}

/* A camera or an IK target that lies far out would enlarge every default length. The body is the
 * bones that carry skin, and all above them. */
static bool size_by_body(fln_rig *rig, const fln_asset *asset, arena *scratch, fln_error *error)
{
    bool *is_body = ARENA_NEW(scratch, bool, rig->bone_count);
    if (!is_body) {
        return fail_memory(error);
    }
    for (const fln_mesh *mesh = asset->meshes; mesh < asset->meshes + asset->mesh_count; mesh++) {
        const size_t count =
            mesh->joint_count > 0 ? (size_t)mesh->vertex_count * mesh->influence_count : 0;
        for (size_t i = 0; i < count; i++) {
            int32_t bone = mesh->weights[i] > 0 ? mesh->joint_bones[mesh->joints[i]] : FLN_NONE;
            for (; bone != FLN_NONE && !is_body[bone]; bone = rig->parents[bone]) {
                is_body[bone] = true;
            }
        }
    }
    const float body = rig_extent(rig, is_body);
    rig->size = body > 0 && rig->size > FAR_PAST_BODY * body ? body : rig->size;
    return true;
}

fln_asset *asset_from_blob(source_file *source, const char *bytes, size_t size, fln_error *error)
{
    SCRATCH_ARENA(scratch, source->base.context);
    imported_scene scene;
    if (!blob_read(&scratch, bytes, size, &scene, error) || !keep_links(source, &scene, error)) {
        return NULL;
    }
    const fln_rig_desc desc = {.size = sizeof desc,
                               .bone_count = scene.bone_count,
                               .name = path_name(source->path),
                               .names = scene.names,
                               .parents = scene.parents,
                               .rest = scene.rest};
    fln_rig *rig = rig_create(source->base.context, &desc, error);
    fln_asset *asset = rig && rig_set_logic(rig, &scene.logic, error)
                           ? create_asset(rig, source, &scene, error)
                           : NULL;
    if (asset) {
        asset = object_finish_creating(asset, size_by_body(rig, asset, &scratch, error), error);
    }
    object_release(rig);
    /* The constructors report bad values as the host's mistake; here they come from the file. */
    if (!asset && error->code == FLN_ERROR_ARGUMENT) {
        error->code = FLN_ERROR_FORMAT;
    }
    return asset;
}

static fln_asset *import(source_file *source, double timeout, const fln_progress *progress,
                         fln_error *error)
{
    SCRATCH_BUFFER(reply, source->base.context);
    if (!source_identify(source, error) || !progress_report(progress, LOAD_STAGE, 0, error) ||
        !run_importer(source, timeout, progress, &reply, error) ||
        !progress_report(progress, LOAD_STAGE, 1, error)) {
        return NULL;
    }
    return asset_from_blob(source, reply.data, reply.size, error);
}

fln_asset *asset_load(fln_context *context, const char *path, const fln_load_desc *desc,
                      const fln_progress *progress, fln_error *error)
{
    TIME_STAGE(context, STAGE_LOAD);
    const fln_load_desc settings = desc ? *desc : (fln_load_desc){0};
    source_file *source =
        check_desc(&settings, error) ? read_source(context, path, &settings, error) : NULL;
    if (!source) {
        return NULL;
    }
    fln_asset *asset = import(source, settings.timeout, progress, error);
    object_release(source);
    if (!asset) {
        fail_within(error, path);
    }
    return asset;
}
