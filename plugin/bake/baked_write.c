/* Picks the writer for a bake. */
#include "bake/baked.h"

#include "base/context.h"
#include "base/files.h"
#include "formats/fbx_write.h"
#include "formats/gltf_write.h"

#include <string.h>

bool bake_check_output(const fln_asset *asset, const fln_clip *const *clips, uint32_t count,
                       const char *path, fln_error *error)
{
    if (path_has_extension(path, ".fbx")) {
        return fbx_can_write(asset, clips, count, path, error);
    }
    return gltf_is_output(path) ||
           fail(error, FLN_ERROR_UNSUPPORTED,
                "%s: a bake cannot be written in this format; end the name in .glb, .gltf, .vrm or "
                ".vrma, or in .fbx if the source is FBX",
                path);
}

static void warn_of_false_avatar(const fln_asset *asset, const char *path)
{
    static const char extension[] = "\"VRM";
    const source_file *source = asset->source;
    const bool is_named_so = path_has_extension(path, ".vrm") || path_has_extension(path, ".vrma");
    if (is_named_so &&
        !(source && memmem(source->bytes, source->size, extension, strlen(extension)))) {
        context_warn(asset->base.context,
                     "%s: %s has no VRM data, so VRM players will refuse this file; write a .glb",
                     path, asset->rig->name);
    }
}

bool bake_write(const fln_asset *asset, const fln_baked *const *baked, uint32_t count,
                const char *path, const fln_progress *progress, fln_error *error)
{
    SCRATCH_ARENA(scratch, asset->base.context);
    const fln_clip **wholes = ARENA_NEW(&scratch, const fln_clip *, count);
    baked_clip *for_gltf = ARENA_NEW(&scratch, baked_clip, count);
    fbx_baked_clip *for_fbx = ARENA_NEW(&scratch, fbx_baked_clip, count);
    if (scratch.failed) {
        return fail_memory(error);
    }
    for (uint32_t index = 0; index < count; index++) {
        wholes[index] = baked[index]->whole;
        for_gltf[index] = (baked_clip){baked[index]->whole, baked[index]->simulated};
        for_fbx[index] = (fbx_baked_clip){baked[index]->whole, baked[index]->simulated};
    }
    if (!bake_check_output(asset, wholes, count, path, error)) {
        return false;
    }
    warn_of_false_avatar(asset, path);
    return gltf_is_output(path) ? gltf_write_asset(asset, for_gltf, count, path, progress, error)
                                : fbx_write(asset, for_fbx, count, path, progress, error);
}
