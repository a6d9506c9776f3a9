#include "abi/entry.h"

#include "importer/load.h"
#include "model/skin.h"

#include <math.h>

#define FIRST_DESC_SIZE offsetof(fln_asset_desc, files)

static fln_status load(fln_context *context, const char *path, const fln_load_desc *desc,
                       const fln_progress *progress, fln_asset **asset, fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE_RESULT(asset);
    REQUIRE(context);
    REQUIRE(path);
    fln_load_desc own = {0};
    if (!desc || DESCRIPTOR_READ(fln_load_desc, &own, desc, 0, error)) {
        *asset = asset_load(context, path, &own, progress, error);
    }
    return error->code;
}

static fln_status create(const fln_asset_desc *desc, fln_asset **asset, fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE_RESULT(asset);
    fln_asset_desc own;
    if (descriptor_read(&own, sizeof own, FIRST_DESC_SIZE, desc, 0, "fln_asset_desc", error)) {
        *asset = asset_create(&own, NULL, error);
    }
    return error->code;
}

static void release(fln_asset *asset)
{
    object_release(asset);
}

static fln_status describe(const fln_asset *asset, fln_asset_desc *desc, fln_error *error)
{
    ENTER_FRAME_CALL(error);
    REQUIRE(asset);
    const fln_asset_desc own = {
        .mesh_count = asset->mesh_count,
        .material_count = asset->material_count,
        .texture_count = asset->texture_count,
        .clip_count = asset->clip_count,
        .warning_count = asset->warning_count,
        .rig = asset->rig,
        .meshes = asset->meshes,
        .materials = asset->materials,
        .textures = asset->textures,
        .clips = asset->clips,
        .warnings = asset->warnings,
        .files = asset->files,
        .file_count = asset->file_count,
    };
    descriptor_write(desc, &own, sizeof own, FIRST_DESC_SIZE, "fln_asset_desc", error);
    return error->code;
}

static fln_status find_clip(const fln_asset *asset, const char *name, int32_t *clip,
                            fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE(asset);
    REQUIRE(name);
    REQUIRE(clip);
    const int32_t found = asset_find_clip(asset, name, error);
    if (found != FLN_NONE) {
        *clip = found;
    }
    return error->code;
}

static bool check_deform(const fln_asset *asset, uint32_t mesh, const fln_clip *clip, double time,
                         fln_error *error)
{
    const char *name = asset->rig->name;
    if (mesh >= asset->mesh_count) {
        return fail(error, FLN_ERROR_ARGUMENT, "%s: no mesh %u; there are %u", name, mesh,
                    asset->mesh_count);
    }
    if (clip && clip->rig != asset->rig) {
        return fail(error, FLN_ERROR_ARGUMENT, "%s: clip \"%s\" belongs to another rig", name,
                    clip->name);
    }
    return isfinite(time) || fail(error, FLN_ERROR_ARGUMENT, "%s: the time is not finite", name);
}

static fln_status deform(const fln_asset *asset, uint32_t mesh, const fln_clip *clip, double time,
                         float *positions, float *normals, fln_error *error)
{
    ENTER_FRAME_CALL(error);
    REQUIRE(asset);
    REQUIRE(positions);
    if (check_deform(asset, mesh, clip, time, error)) {
        skin_mesh_at(asset->rig, &asset->meshes[mesh], clip, time, positions, normals, error);
    }
    return error->code;
}

const fln_asset_api asset_api = {
    .load = load,
    .create = create,
    .release = release,
    .describe = describe,
    .find_clip = find_clip,
    .deform = deform,
};
