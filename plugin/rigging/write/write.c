#include "rigging/write/write.h"

#include "base/context.h"
#include "base/files.h"
#include "formats/gltf/record.h"
#include "formats/gltf/write.h"
#include "formats/vrm/vrm.h"

static bool write_gltf(const fln_rigged *rigged, const char *path, fln_error *error)
{
    const source_file *source = rigged->before->source;
    SCRATCH_GLTF(document);
    SCRATCH_GLTF_BUILDER(builder);
    if (source_is_gltf(source)) {
        if (!gltf_open(&document, source, error)) {
            return fail_within(error, source->path);
        }
        gltf_builder_extend(&builder, &document);
        if (!patch_gltf(rigged, &builder, error)) {
            return fail_within(error, source->path);
        }
    } else if (!gltf_build_asset(&builder, &document, rigged->after, NULL, 0, NULL, error)) {
        return false;
    }
    json_t *own = gltf_own_extras(&builder);
    gltf_set(&builder, own, "rigged", json_true());
    json_object_del(own, "exported_by");
    return gltf_save(&builder, path, error);
}

static bool write_fbx(const fln_rigged *rigged, const char *path, fln_error *error)
{
    const fln_context *context = rigged->base.context;
    SCRATCH_BUFFER(output, context);
    return (patch_fbx(rigged, path, &output, error) ||
            fail_within(error, rigged->before->source->path)) &&
           file_write(context, path, output.data, output.size, error);
}

bool rigged_write(const fln_rigged *rigged, const char *path, fln_error *error)
{
    TIME_STAGE(rigged->base.context, STAGE_WRITE);
    const source_file *source = rigged->before->source;
    const bool is_fbx = source && source->format == SOURCE_FBX;
    vrm_kind kind = VRM_NONE;
    if (!vrm_read_kind(source, &kind, error)) {
        return false;
    }
    if (is_fbx && path_has_extension(path, ".fbx")) {
        return write_fbx(rigged, path, error);
    }
    if (path_has_extension(path, ".glb") || path_has_extension(path, ".gltf") ||
        (kind == VRM_AVATAR && path_has_extension(path, ".vrm"))) {
        return write_gltf(rigged, path, error);
    }
    return fail(error, FLN_ERROR_UNSUPPORTED,
                "%s: %s cannot be written in this format; end the name in %s.glb or .gltf", path,
                rigged->before->rig->name,
                is_fbx               ? ".fbx, "
                : kind == VRM_AVATAR ? ".vrm, "
                                     : "");
}
