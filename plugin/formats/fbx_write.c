#include "formats/fbx_write.h"

#include "base/context.h"
#include "base/files.h"
#include "formats/fbx/graft.h"
#include "formats/fbx/keys.h"
#include "formats/fbx/warnings.h"
#include "model/helper_bones.h"

#include <string.h>

typedef struct patch {
    arena *memory;
    const fln_rig *rig;
    const source_file *source;
    const int32_t *bone_nodes; /* NULL if the source is another file than the character's */
    const char *path;
    fbx_scene scene;
    fbx_match match;
    fbx_editor editor;
    bool *simulated; /* a flag a bone, as is the next */
    bool *warned;
} patch;

static bool is_fbx(const source_file *source)
{
    return source && source->format == SOURCE_FBX;
}

static bool check_clip(const fln_clip *const *clips, uint32_t index, const char *path,
                       fln_error *error)
{
    const fln_clip *clip = clips[index];
    if (!is_fbx(clip->origin)) {
        return fail(
            error, FLN_ERROR_UNSUPPORTED,
            "%s: FBX is written by patching an FBX file of the same skeleton, and clip "
            "\"%s\" is not from one; write a .glb, or export the source as FBX and bake that",
            path, clip->name);
    }
    if (clip->origin != clips[0]->origin) {
        return fail(error, FLN_ERROR_UNSUPPORTED,
                    "%s: the clips come from both %s and %s, and an FBX output patches one file; "
                    "bake each to its own output, as `flounce batch` does, or write a .glb",
                    path, path_name(clips[0]->origin->path), path_name(clip->origin->path));
    }
    for (uint32_t i = 0; i < index; i++) {
        if (clips[i]->origin_index == clip->origin_index) {
            return fail(error, FLN_ERROR_ARGUMENT, "%s: take \"%s\" is given twice; name it once",
                        path, clip->name);
        }
    }
    return true;
}

bool fbx_can_write(const fln_asset *asset, const fln_clip *const *clips, uint32_t clip_count,
                   const char *path, fln_error *error)
{
    const bool own_clips = clip_count == 0 || clips[0]->origin == asset->source;
    if (own_clips && !is_fbx(asset->source)) {
        return fail(
            error, FLN_ERROR_UNSUPPORTED,
            "%s: FBX is written by patching an FBX source, and %s is not FBX; write a .glb, "
            "or export the source as FBX and bake that",
            path, asset->source ? path_name(asset->source->path) : "this character");
    }
    for (uint32_t i = 0; i < clip_count; i++) {
        if (!check_clip(clips, i, path, error)) {
            return false;
        }
    }
    return true;
}

/* A helper's tracks go to the model of its bone. */
static void mark_simulated(patch *file, const fbx_baked_clip *clips, uint32_t count)
{
    memset(file->simulated, 0, file->rig->bone_count);
    for (const fbx_baked_clip *clip = clips; clip < clips + count; clip++) {
        for (uint32_t i = 0; i < clip->simulated->track_count; i++) {
            const int32_t bone = clip->simulated->tracks[i].bone;
            const bool is_helper = bone_is_helper(file->rig, bone);
            file->simulated[is_helper ? file->rig->first_children[bone] : bone] = true;
        }
    }
}

static bool read_scene(patch *file, const char *bytes, size_t size, fln_error *error)
{
    return fbx_scene_read(file->memory, bytes, size, &file->scene, error) &&
           fbx_match_bones(file->memory, &file->scene, file->rig, file->bone_nodes, &file->match,
                           error);
}

/* `grafted` holds the file with the bones that it lacked, if there were any. */
static bool fit_to_character(patch *file, buffer *grafted, fln_error *error)
{
    uint32_t added;
    if (!fbx_graft_bones(&file->scene, file->rig, &file->match, file->simulated, &added, error)) {
        return false;
    }
    if (added > 0) {
        if (!fbx_tree_write(&file->scene.graph.tree, grafted, error) ||
            !read_scene(file, grafted->data, grafted->size, error)) {
            return false;
        }
        context_note(file->memory->context, "%s: added %u of the character's bones that %s lacks",
                     file->path, added, path_name(file->source->path));
    }
    for (int32_t bone = 0; bone < (int32_t)file->rig->bone_count; bone++) {
        if (file->simulated[bone] &&
            !fbx_match_check(&file->scene, file->rig, &file->match, bone, error)) {
            return false;
        }
    }
    return true;
}

static void warn_of_limits(patch *file, int32_t bone, fbx_part part, const fbx_keys *keys)
{
    const fbx_model *model = &file->scene.models[file->match.models[bone]];
    const fbx_limits limits = fbx_limits_read(model, part);
    for (uint32_t i = 0; i < keys->count && !file->warned[bone]; i++) {
        if (fbx_limits_are_passed(&limits, keys->keys[i].value)) {
            file->warned[bone] = true;
            context_warn(file->memory->context,
                         "%s: the bake takes node \"%s\" past the limits that the file sets on its "
                         "%s, and a program that applies them will clamp it; remove them, or lower "
                         "the chain's limit_angle",
                         file->path, model->object->name, fbx_part_name(part));
        }
    }
}

static bool patch_bone(patch *file, const fbx_take *take, const fbx_baked_clip *clip, int32_t bone,
                       fln_error *error)
{
    const fbx_model *model = &file->scene.models[file->match.models[bone]];
    fbx_keys keys[2];
    if (!fbx_keys_make(take, clip, &file->match, bone, keys, error)) {
        return false;
    }
    for (fbx_part part = FBX_TRANSLATION; part <= FBX_ROTATION; part++) {
        warn_of_limits(file, bone, part, &keys[part]);
        if (keys[part].count > 0 &&
            !fbx_edit_set_curves(&file->editor, take, model, part, keys[part].keys,
                                 keys[part].count, error)) {
            return false;
        }
    }
    return true;
}

static bool patch_take(patch *file, const fbx_baked_clip *clip, fln_error *error)
{
    SCRATCH_ARENA(scratch, file->memory->context);
    const uint32_t index = (uint32_t)clip->whole->origin_index;
    fbx_take take;
    if (clip->simulated->track_count == 0) {
        return true;
    }
    if (index >= file->scene.take_count) {
        return fail(error, FLN_ERROR_ARGUMENT, "clip \"%s\" is none of its takes",
                    clip->whole->name);
    }
    fbx_edit_ensure_layer(&file->editor, file->scene.takes[index]);
    if (file->memory->failed) {
        return fail_memory(error);
    }
    if (!fbx_take_open(&scratch, &file->scene, index, &take, error)) {
        return false;
    }
    mark_simulated(file, clip, 1);
    for (int32_t bone = 0; bone < (int32_t)file->rig->bone_count; bone++) {
        if (file->simulated[bone] && !patch_bone(file, &take, clip, bone, error)) {
            return false;
        }
    }
    return true;
}

static bool patch_source(patch *file, const fbx_baked_clip *clips, uint32_t count,
                         const fln_progress *progress, buffer *output, fln_error *error)
{
    SCRATCH_BUFFER(grafted, file->memory->context);
    mark_simulated(file, clips, count);
    if (!read_scene(file, file->source->bytes, file->source->size, error) ||
        (!file->bone_nodes && !fit_to_character(file, &grafted, error))) {
        return false;
    }
    file->editor = fbx_edit_start(&file->scene);
    for (uint32_t i = 0; i < count; i++) {
        if (!progress_report(progress, "write", (double)i / count, error) ||
            !patch_take(file, &clips[i], error)) {
            return false;
        }
    }
    fbx_edit_finish(&file->editor);
    return fbx_tree_write(&file->scene.graph.tree, output, error);
}

bool fbx_write(const fln_asset *asset, const fbx_baked_clip *clips, uint32_t clip_count,
               const char *path, const fln_progress *progress, fln_error *error)
{
    const fln_context *context = asset->base.context;
    SCRATCH_ARENA(scratch, context);
    SCRATCH_BUFFER(output, context);
    const fln_clip **wholes = ARENA_NEW(&scratch, const fln_clip *, clip_count);
    patch file = {.memory = &scratch,
                  .rig = asset->rig,
                  .source = clip_count > 0 ? clips->whole->origin : asset->source,
                  .path = path,
                  .simulated = ARENA_NEW(&scratch, bool, asset->rig->bone_count),
                  .warned = ARENA_NEW(&scratch, bool, asset->rig->bone_count)};
    if (scratch.failed) {
        return fail_memory(error);
    }
    for (uint32_t i = 0; i < clip_count; i++) {
        wholes[i] = clips[i].whole;
    }
    if (!fbx_can_write(asset, wholes, clip_count, path, error)) {
        return false;
    }
    file.bone_nodes = file.source == asset->source ? file.source->bone_nodes : NULL;
    if (!patch_source(&file, clips, clip_count, progress, &output, error)) {
        return fail_within(error, file.source->path);
    }
    return file_write(context, path, output.data, output.size, error);
}
