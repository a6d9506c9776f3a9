#include "formats/fbx/write.h"

#include "base/context.h"
#include "base/files.h"

static bool is_fbx(const source_file *source)
{
    return source && source->format == SOURCE_FBX;
}

/* Why the clips are not all takes of one FBX file, as the end of a sentence; or NULL. */
static const char *why_no_clip_file(arena *memory, const fln_clip *const *clips, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (!is_fbx(clips[i]->origin)) {
            return arena_format(memory,
                                "clip \"%s\" is not from an FBX file of the character's skeleton",
                                clips[i]->name);
        }
        if (clips[i]->origin != clips[0]->origin) {
            return arena_format(memory, "the clips come from both %s and %s",
                                path_name(clips[0]->origin->path),
                                path_name(clips[i]->origin->path));
        }
    }
    return count > 0 ? NULL : "there is no clip";
}

/* `source` gets the file to patch, or NULL for a new file with the skeleton alone. */
static bool choose_source(const fln_asset *asset, const fln_clip *const *clips, uint32_t count,
                          const write_options *options, const char *path,
                          const source_file **source, fln_error *error)
{
    SCRATCH_ARENA(scratch, asset->base.context);
    const char *obstacle = why_no_clip_file(&scratch, clips, count);
    const bool prefers_clip_file =
        options->into == INTO_CLIP || (options->into == INTO_AUTO && !options->animation_only);
    *source = is_fbx(asset->source) ? asset->source : NULL;
    if (scratch.failed) {
        return fail_memory(error);
    }
    if (prefers_clip_file && !obstacle) {
        *source = clips[0]->origin;
    } else if (options->into == INTO_CLIP) {
        return fail(error, FLN_ERROR_UNSUPPORTED,
                    "%s: --into clip patches one clip file, but %s; leave that option out", path,
                    obstacle);
    }
    return *source || options->animation_only ||
           fail(error, FLN_ERROR_UNSUPPORTED,
                "%s: an FBX with meshes is written by patching an FBX source, and %s is not FBX; "
                "write a .glb, or the skeleton and clips alone with --animation-only",
                path, asset->source ? path_name(asset->source->path) : "this character");
}

bool fbx_can_write(const fln_asset *asset, const fln_clip *const *clips, uint32_t clip_count,
                   const write_options *options, const char *path, fln_error *error)
{
    const source_file *source;
    return choose_source(asset, clips, clip_count, options, path, &source, error);
}

/* A clip's file may turn out to have other bone axes or other weights, where the character's own
 * file would do. */
static bool patch_clip_file_or_character(fbx_patch_job *job, buffer *output, fln_error *error)
{
    const source_file *character = job->asset->source;
    fln_error fault = {0};
    if (fbx_patch(job, output, &fault)) {
        context_note(
            job->asset->base.context,
            "%s: written into the clip's own file, %s; --into character adds the clip to %s",
            job->path, path_name(job->source->path), path_name(character->path));
        return true;
    }
    if (fault.code != FLN_ERROR_UNSUPPORTED) {
        *error = fault;
        return false;
    }
    context_note(job->asset->base.context,
                 "%s: written into the character's file, as %s has other bones or weights",
                 job->path, path_name(job->source->path));
    job->source = character;
    return fbx_patch(job, output, error);
}

bool fbx_write(const fln_asset *asset, const fbx_baked_clip *clips, uint32_t clip_count,
               const write_options *options, const char *path, const fln_progress *progress,
               fln_error *error)
{
    const fln_context *context = asset->base.context;
    SCRATCH_ARENA(scratch, context);
    SCRATCH_BUFFER(output, context);
    const fln_clip **wholes = ARENA_NEW(&scratch, const fln_clip *, clip_count);
    fbx_patch_job job = {.asset = asset,
                         .clips = clips,
                         .clip_count = clip_count,
                         .animation_only = options->animation_only,
                         .accepts_stale_skin = options->into == INTO_CLIP,
                         .path = path,
                         .progress = progress};
    if (!wholes) {
        return fail_memory(error);
    }
    for (uint32_t i = 0; i < clip_count; i++) {
        wholes[i] = clips[i].whole;
    }
    if (!choose_source(asset, wholes, clip_count, options, path, &job.source, error)) {
        return false;
    }
    const bool has_choice =
        options->into == INTO_AUTO && is_fbx(asset->source) && job.source != asset->source;
    return (has_choice ? patch_clip_file_or_character(&job, &output, error)
                       : fbx_patch(&job, &output, error)) &&
           file_write(context, path, output.data, output.size, error);
}
