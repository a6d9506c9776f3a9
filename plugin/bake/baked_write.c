/* Picks the writer for a bake. */
#include "bake/baked.h"

#include "anatomy/rig_survey.h"
#include "bake/vrma/vrma_write.h"
#include "base/context.h"
#include "base/files.h"
#include "base/real_path.h"
#include "formats/fbx/write.h"
#include "formats/vrm/baked.h"
#include "formats/vrm/vrm.h"

/* A VRMA's own clips are patched, which keeps its expressions. All others need a new file. */
static bool needs_new_vrma(const fln_asset *asset, const fln_clip *const *clips, uint32_t count,
                           const char *path, bool *is_needed, fln_error *error)
{
    vrm_kind kind = VRM_NONE;
    *is_needed = path_has_extension(path, ".vrma");
    if (*is_needed && !vrm_read_kind(asset->source, &kind, error)) {
        return false;
    }
    uint32_t own = 0;
    while (own < count && clips[own]->origin == asset->source) {
        own++;
    }
    *is_needed &= kind != VRM_ANIMATION || own < count;
    return true;
}

static bool check_avatar(const fln_asset *asset, const char *path, fln_error *error)
{
    vrm_kind kind = VRM_NONE;
    return vrm_read_kind(asset->source, &kind, error) &&
           (kind == VRM_AVATAR ||
            fail(error, FLN_ERROR_UNSUPPORTED,
                 "%s: %s is no VRM avatar, and a VRM needs its author's licence and bone map; "
                 "write a .glb, or a .vrma for a humanoid's motion",
                 path, asset->rig->name));
}

bool bake_check_output(const fln_asset *asset, const fln_clip *const *clips, uint32_t count,
                       const char *path, fln_error *error)
{
    if (path_has_extension(path, ".fbx")) {
        return fbx_can_write(asset, clips, count, &(write_options){0}, path, error);
    }
    if (path_has_extension(path, ".vrm")) {
        return check_avatar(asset, path, error);
    }
    if (!gltf_is_output(path)) {
        return fail(error, FLN_ERROR_UNSUPPORTED,
                    "%s: a bake cannot be written in this format; end the name in .glb, .gltf, "
                    ".vrm, .vrma or .fbx",
                    path);
    }
    bool is_new_vrma = false;
    return needs_new_vrma(asset, clips, count, path, &is_new_vrma, error) &&
           (!is_new_vrma || vrma_can_write(asset, path, error));
}

static void warn_of_morph_keys(const baked_clip *clips, uint32_t count, const char *path)
{
    for (const baked_clip *baked = clips; baked < clips + count; baked++) {
        const fln_clip *clip = baked->whole;
        for (uint32_t i = 0; i < clip->track_count; i++) {
            if (clip->tracks[i].channel == FLN_CHANNEL_MORPH && track_varies(&clip->tracks[i])) {
                context_warn(clip->base.context,
                             "%s: the morph keys of clip \"%s\" are left out, as a file holds them "
                             "only with their mesh",
                             path, clip->name);
                return;
            }
        }
    }
}

static bool write_gltf(const fln_asset *asset, const baked_clip *clips, uint32_t count,
                       write_options options, const char *path, const fln_progress *progress,
                       fln_error *error)
{
    TIME_STAGE(asset->base.context, STAGE_WRITE);
    SCRATCH_GLTF(document);
    SCRATCH_GLTF_BUILDER(builder);
    if (options.animation_only && path_has_extension(path, ".vrm")) {
        return fail(error, FLN_ERROR_UNSUPPORTED,
                    "%s: a VRM is a whole avatar; for the motion alone, write a .vrma or a .glb",
                    path);
    }
    if (options.animation_only && !path_has_extension(path, ".vrma")) {
        warn_of_morph_keys(clips, count, path);
        return gltf_build_animation(&builder, asset, clips, count, progress, error) &&
               gltf_save(&builder, path, error);
    }
    if (!gltf_build_asset(&builder, &document, asset, clips, count, progress, error)) {
        return false;
    }
    vrm_update_springs(&builder, asset, clips, count, options.keep_springs);
    return gltf_save(&builder, path, error);
}

static fbx_baked_clip for_fbx_file(const fln_baked *baked)
{
    const double end = baked->play.begin + baked->play.result->duration;
    return (fbx_baked_clip){baked->whole,
                            baked->simulated,
                            {baked->play.begin, baked->whole->duration - end},
                            baked->keys_between_frames};
}

/* A patch may overwrite its source, as it holds all of it. An output of motion alone may not. */
static bool check_source_survives(const fln_asset *asset, const char *path, fln_error *error)
{
    for (uint32_t i = 0; i < asset->file_count; i++) {
        if (path_is_same_file(path, asset->files[i].path)) {
            return fail(error, FLN_ERROR_IO,
                        "%s: the motion alone would overwrite the character that it is made from; "
                        "give it another name",
                        path);
        }
    }
    return true;
}

bool bake_write_character(const fln_asset *asset, const fln_baked *const *baked, uint32_t count,
                          const char *path, const fln_progress *progress, fln_error *error)
{
    SCRATCH_ARENA(scratch, asset->base.context);
    const fln_clip **wholes = ARENA_NEW(&scratch, const fln_clip *, count);
    baked_clip *for_gltf = ARENA_NEW(&scratch, baked_clip, count);
    fbx_baked_clip *for_fbx = ARENA_NEW(&scratch, fbx_baked_clip, count);
    if (scratch.failed) {
        return fail_memory(error);
    }
    bool between_frames = false;
    for (uint32_t index = 0; index < count; index++) {
        between_frames |= baked[index]->keys_between_frames;
        wholes[index] = baked[index]->whole;
        for_gltf[index] = (baked_clip){baked[index]->whole, baked[index]->simulated};
        for_fbx[index] = for_fbx_file(baked[index]);
    }
    const write_options options = count > 0 ? baked[0]->options : (write_options){0};
    bool is_new_vrma = false;
    if (!needs_new_vrma(asset, wholes, count, path, &is_new_vrma, error) ||
        (options.animation_only && !check_source_survives(asset, path, error))) {
        return false;
    }
    if (is_new_vrma) {
        warn_of_morph_keys(for_gltf, count, path);
        return vrma_write(asset, for_gltf, count, between_frames, path, progress, error);
    }
    if (path_has_extension(path, ".fbx")) {
        if (options.animation_only) {
            warn_of_morph_keys(for_gltf, count, path);
        }
        return fbx_write(asset, for_fbx, count, &options, path, progress, error);
    }
    return bake_check_output(asset, wholes, count, path, error) &&
           write_gltf(asset, for_gltf, count, options, path, progress, error);
}
