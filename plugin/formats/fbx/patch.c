/* First the file is given its final shape, with no bake in it: bones, takes and names. Then each
 * bake goes on top of its take, in the same way for a take that was there and one that was added.
 */
#include "formats/fbx/patch.h"

#include "base/bounds.h"
#include "base/context.h"
#include "base/files.h"
#include "formats/common/clip_names.h"
#include "formats/fbx/baked_curves.h"
#include "formats/fbx/graft.h"
#include "formats/fbx/inheritance.h"
#include "formats/fbx/new_take.h"
#include "formats/fbx/skeleton.h"
#include "formats/fbx/stale_skin.h"
#include "formats/fbx/take_list.h"
#include "formats/fbx/textures.h"
#include "formats/fbx/warnings.h"
#include "model/bake_history.h"
#include "model/helper_bones.h"

#include <string.h>

enum { DEFAULT_FPS = 30 };

/* Where a clip goes. */
typedef struct placement {
    int32_t take; /* among those of the source; FLN_NONE for a new one */
    int64_t id;   /* of the take's object */
    const char *name;
} placement;

typedef struct patch {
    const fbx_patch_job *job;
    const fln_rig *rig;
    arena *memory;
    arena *scene_memory; /* emptied when the file is read again, as are its bytes */
    buffer *bytes;
    const int32_t *bone_nodes; /* NULL if bones are matched by name */
    fbx_scene scene;
    fbx_match match;
    fbx_editor editor;
    bool reshaped; /* the graph no longer shows the tree */
    placement *places;
    bool *moved_slots; /* by any of the clips */
    bool *marked;      /* a flag a bone, as is the next */
    bool *warned;
} patch;

static bool read_scene(patch *file, const char *bytes, size_t size, fln_error *error)
{
    if (!fbx_scene_read(file->scene_memory, bytes, size, &file->scene, error)) {
        return false;
    }
    file->editor = fbx_edit_start(&file->scene);
    file->reshaped = false;
    return fbx_match_bones(file->scene_memory, &file->scene, file->rig, file->bone_nodes,
                           &file->match, error);
}

static bool write_scene(patch *file, buffer *output, fln_error *error)
{
    fbx_edit_finish(&file->editor);
    return fbx_tree_write(&file->scene.graph.tree, output, error);
}

static bool read_again(patch *file, fln_error *error)
{
    buffer written = {.context = file->memory->context};
    const bool succeeded = write_scene(file, &written, error);
    arena_free(file->scene_memory);
    buffer_free(file->bytes);
    *file->bytes = written;
    return succeeded && read_scene(file, written.data, written.size, error);
}

/* A helper's tracks go to the model of its bone. */
static void mark_bone(patch *file, int32_t bone)
{
    const bool is_folded = bone_is_helper(file->rig, bone) && file->match.models[bone] == FLN_NONE;
    file->marked[is_folded ? file->rig->first_children[bone] : bone] = true;
}

static void mark_simulated(patch *file, const fbx_baked_clip *clips, uint32_t count)
{
    memset(file->marked, 0, file->rig->bone_count);
    for (const fbx_baked_clip *clip = clips; clip < clips + count; clip++) {
        for (uint32_t i = 0; i < clip->simulated->track_count; i++) {
            mark_bone(file, clip->simulated->tracks[i].bone);
        }
    }
}

static const fbx_model *model_of(const patch *file, int32_t bone)
{
    return &file->scene.models[file->match.models[bone]];
}

static double rate_of(const fbx_baked_clip *clip)
{
    const double own = clip_unbaked(clip->whole)->fps;
    const double rate = own > 0 ? own : clip->simulated->fps;
    return rate >= 1 && rate <= LIMIT_FPS ? rate : DEFAULT_FPS;
}

static bool open_skeleton(patch *file, fln_error *error)
{
    const fbx_patch_job *job = file->job;
    int64_t *ids = ARENA_NEW(file->memory, int64_t, file->rig->bone_count);
    int32_t *models = ARENA_NEW(file->memory, int32_t, file->rig->bone_count);
    const double fps = job->clip_count > 0 ? rate_of(job->clips) : DEFAULT_FPS;
    file->bone_nodes = models;
    if (!ids || !models) {
        return fail_memory(error);
    }
    if (!fbx_write_skeleton(job->asset, fps, file->bytes, ids, error) ||
        !read_scene(file, file->bytes->data, file->bytes->size, error)) {
        return false;
    }
    for (uint32_t bone = 0; bone < file->rig->bone_count; bone++) {
        models[bone] = fbx_find_object(&file->scene.graph, ids[bone])->model;
    }
    return true;
}

static bool check_skin(patch *file, fln_error *error)
{
    const fbx_patch_job *job = file->job;
    const int32_t idle =
        fbx_find_idle_bone(file->memory, &file->scene, job->asset, &file->match, file->marked);
    if (idle == FLN_NONE || job->animation_only) {
        return !file->memory->failed || fail_memory(error);
    }
    if (job->accepts_stale_skin) {
        context_warn(file->memory->context,
                     "%s: the meshes of %s do not follow the character's bone \"%s\", so they will "
                     "not swing; play its keys on the character",
                     job->path, path_name(job->source->path), file->rig->names[idle]);
        return true;
    }
    return fail(error, FLN_ERROR_UNSUPPORTED,
                "its meshes do not follow the character's bone \"%s\", so they would not swing; "
                "write a .glb, or the keys alone with --animation-only or --into clip",
                file->rig->names[idle]);
}

static bool fit_to_character(patch *file, fln_error *error)
{
    const fbx_patch_job *job = file->job;
    uint32_t added;
    mark_simulated(file, job->clips, job->clip_count);
    if (!check_skin(file, error) ||
        !fbx_graft_bones(&file->editor, file->rig, &file->match, file->marked, &added, error) ||
        (added > 0 && !read_again(file, error))) {
        return false;
    }
    for (int32_t bone = 0; bone < (int32_t)file->rig->bone_count; bone++) {
        if (file->marked[bone] &&
            !fbx_match_check(&file->scene, file->rig, &file->match, bone, error)) {
            return false;
        }
    }
    if (added > 0) {
        context_note(file->memory->context, "%s: added %u of the character's bones that %s lacks",
                     job->path, added, path_name(job->source->path));
    }
    return true;
}

static bool open_file(patch *file, fln_error *error)
{
    const source_file *source = file->job->source;
    if (!source) {
        return open_skeleton(file, error);
    }
    file->bone_nodes = source == file->job->asset->source ? source->bone_nodes : NULL;
    return read_scene(file, source->bytes, source->size, error) &&
           (file->bone_nodes || fit_to_character(file, error));
}

/* `baked` gets a flag for each of the source's takes. */
static bool place_clips(patch *file, bool *baked, fln_error *error)
{
    for (uint32_t i = 0; i < file->job->clip_count; i++) {
        const fln_clip *clip = file->job->clips[i].whole;
        const uint32_t take = (uint32_t)clip->origin_index;
        file->places[i] = (placement){.take = FLN_NONE, .name = clip->name};
        if (!clip->origin || clip->origin != file->job->source) {
            continue;
        }
        if (take >= file->scene.take_count) {
            return fail(error, FLN_ERROR_ARGUMENT, "clip \"%s\" is none of its takes", clip->name);
        }
        if (baked[take]) {
            return fail(error, FLN_ERROR_ARGUMENT, "take \"%s\" is given twice; name it once",
                        clip->name);
        }
        baked[take] = true;
        file->places[i].take = (int32_t)take;
        file->places[i].id = file->scene.takes[take]->id;
    }
    return true;
}

/* A take that an earlier bake added is replaced by a new one of the same name. */
static bool is_superseded(const patch *file, const fbx_object *stack)
{
    for (uint32_t i = 0; i < file->job->clip_count && fbx_child(stack->node, FBX_ADDED_RECORD);
         i++) {
        if (file->places[i].take == FLN_NONE && strcmp(file->places[i].name, stack->name) == 0) {
            return true;
        }
    }
    return false;
}

/* Decides which of the source's takes stay, and what each take of the result is called. */
static bool name_takes(patch *file, const bool *baked, fln_error *error)
{
    const fbx_patch_job *job = file->job;
    const uint32_t take_count = file->scene.take_count;
    named_clip *listed = ARENA_NEW(file->memory, named_clip, (size_t)take_count + job->clip_count);
    const char ***owners =
        ARENA_NEW(file->memory, const char **, (size_t)take_count + job->clip_count);
    const char **names = ARENA_NEW(file->memory, const char *, take_count);
    uint32_t count = 0;
    if (file->memory->failed) {
        return fail_memory(error);
    }
    for (uint32_t i = 0; i < take_count; i++) {
        const fbx_object *stack = file->scene.takes[i];
        if (baked[i] || (!job->animation_only && !is_superseded(file, stack))) {
            owners[count] = &names[i];
            listed[count++] = (named_clip){stack->name, baked[i] ? CLIP_BAKED : CLIP_KEPT};
        }
    }
    file->reshaped |= count < take_count;
    for (uint32_t i = 0; i < job->clip_count; i++) {
        if (file->places[i].take == FLN_NONE) {
            owners[count] = &file->places[i].name;
            listed[count++] = (named_clip){file->places[i].name, CLIP_ADDED};
        }
    }
    if (!clip_names_make_unique(listed, count, file->memory)) {
        return fail_memory(error);
    }
    for (uint32_t i = 0; i < count; i++) {
        *owners[i] = listed[i].name;
    }
    fbx_relist_takes(&file->editor, names, count > 0 ? listed[count - 1].name : "");
    return true;
}

static bool undo_earlier_bake(patch *file, const fbx_baked_clip *clip, uint32_t index,
                              fln_error *error)
{
    SCRATCH_ARENA(scratch, file->memory->context);
    fbx_take take;
    if (!fbx_take_open(&scratch, &file->scene, index, &take, error)) {
        return false;
    }
    mark_simulated(file, clip, 1);
    for (int32_t bone = 0; bone < (int32_t)file->rig->bone_count; bone++) {
        if (file->marked[bone] && fbx_bake_state(&take, model_of(file, bone)) == BONE_BAKED) {
            fbx_restore_curves(file->editor.tree, &take, model_of(file, bone));
            file->reshaped = true;
        }
    }
    return true;
}

static bool holds_rest(const fln_rig *rig, const fln_track *track)
{
    const fln_transform *rest = &rig->rest[track->bone];
    const float *const values[] = {rest->translation, rest->rotation, rest->scale};
    return track->key_count == 1 && track->channel < COUNT_OF(values) &&
           memcmp(track->values, values[track->channel], track->width * sizeof(float)) == 0;
}

static bool is_original(const fln_rig *rig, const fln_track *track, const fln_track *const *unbaked)
{
    const fln_track *original = unbaked[track_slot(track->bone, track->channel)];
    return original ? tracks_are_equal(track, original) : holds_rest(rig, track);
}

static void note_moved_slots(patch *file)
{
    for (uint32_t i = 0; i < file->job->clip_count; i++) {
        const fln_clip *clip = file->job->clips[i].whole;
        for (const fln_track *track = clip->tracks; track < clip->tracks + clip->track_count;
             track++) {
            file->moved_slots[track_slot(track->bone, track->channel)] |=
                !holds_rest(file->rig, track);
        }
    }
}

static bool flag_scaled_models(const patch *file, const fln_clip *clip, bool *is_scaled)
{
    SCRATCH_ARENA(scratch, file->memory->context);
    const fln_track **unbaked = clip_index_tracks(clip_unbaked(clip), &scratch);
    for (uint32_t i = 0; unbaked && i < clip->track_count; i++) {
        const fln_track *track = &clip->tracks[i];
        const int32_t model = file->match.models[track->bone];
        if (track->channel == FLN_CHANNEL_SCALE && model != FLN_NONE &&
            !is_original(clip->rig, track, unbaked)) {
            is_scaled[model] = true;
        }
    }
    return unbaked;
}

static bool prepare_scaled_models(patch *file, fln_error *error)
{
    bool *is_scaled = ARENA_NEW(file->memory, bool, file->scene.model_count);
    bool flagged = is_scaled;
    for (uint32_t i = 0; flagged && i < file->job->clip_count; i++) {
        flagged = flag_scaled_models(file, file->job->clips[i].whole, is_scaled);
    }
    return flagged ? fbx_inherit_as_matrices(&file->editor, is_scaled, error) : fail_memory(error);
}

static bool add_take(patch *file, const fbx_baked_clip *clip, placement *place, fln_error *error)
{
    const fbx_new_take added = {place->name,
                                clip_unbaked(clip->whole),
                                rate_of(clip),
                                .between_frames = clip->between_frames,
                                .keys_morphs = !file->job->animation_only,
                                .moved_slots = file->moved_slots};
    file->reshaped = true;
    fbx_edit_sign(&file->editor);
    return fbx_add_take(&file->editor, &file->match, &added, &place->id, error);
}

static bool report(const patch *file, uint32_t pass, uint32_t clip, fln_error *error)
{
    const double share = (pass + (double)clip / file->job->clip_count) / 2;
    return progress_report(file->job->progress, "write", share, error);
}

static bool shape_file(patch *file, fln_error *error)
{
    const fbx_patch_job *job = file->job;
    bool *baked = ARENA_NEW(file->memory, bool, file->scene.take_count);
    if (!baked) {
        return fail_memory(error);
    }
    if (!prepare_scaled_models(file, error) || !place_clips(file, baked, error) ||
        !name_takes(file, baked, error)) {
        return false;
    }
    note_moved_slots(file);
    if (job->animation_only) {
        fbx_remove_surfaces(&file->editor);
        fbx_edit_sign(&file->editor);
        file->reshaped = true;
    }
    for (uint32_t i = 0; i < job->clip_count; i++) {
        placement *place = &file->places[i];
        if (!report(file, 0, i, error) ||
            !(place->take == FLN_NONE
                  ? add_take(file, &job->clips[i], place, error)
                  : undo_earlier_bake(file, &job->clips[i], (uint32_t)place->take, error))) {
            return false;
        }
    }
    return !file->reshaped || read_again(file, error);
}

static void warn_of_limits(patch *file, int32_t bone, fbx_part part, const fbx_keys *keys)
{
    const fbx_model *model = model_of(file, bone);
    const fbx_limits limits = fbx_limits_read(model, part);
    for (uint32_t i = 0; i < keys->count && !file->warned[bone]; i++) {
        if (fbx_limits_are_passed(&limits, keys->keys[i].value)) {
            file->warned[bone] = true;
            context_warn(file->memory->context,
                         "%s: the bake takes node \"%s\" past the limits that the file sets on its "
                         "%s, and a program that applies them will clamp it; remove them, or lower "
                         "the chain's limit_angle",
                         file->job->path, model->object->name, fbx_part_name(part));
        }
    }
}

static bool bake_bone(patch *file, const fbx_take *take, const fbx_tracks *tracks, int32_t bone,
                      bool keeps_originals, fln_error *error)
{
    fbx_keys keys[FBX_KEYED_PARTS];
    if (!fbx_keys_for_bake(take, tracks, bone, keys, error)) {
        return false;
    }
    for (fbx_part part = FBX_TRANSLATION; part <= FBX_SCALING; part++) {
        warn_of_limits(file, bone, part, &keys[part]);
        if (keys[part].count > 0 && !fbx_bake_curves(&file->editor, take, model_of(file, bone),
                                                     part, &keys[part], keeps_originals, error)) {
            return false;
        }
    }
    return true;
}

/* A new take holds the clip as it was before any bake, so it also gets what earlier bakes did. */
static void add_earlier_bakes(patch *file, const fln_clip *whole, const fln_track *const *unbaked,
                              const fln_track **written)
{
    for (const fln_track *track = whole->tracks; track < whole->tracks + whole->track_count;
         track++) {
        const size_t slot = track_slot(track->bone, track->channel);
        const uint8_t state = clip_bone_state(whole, track->bone);
        if (track->channel != FLN_CHANNEL_MORPH &&
            (state == BONE_BAKED_LOST ||
             (state == BONE_BAKED && !tracks_are_equal(track, unbaked[slot])))) {
            written[slot] = track;
            mark_bone(file, track->bone);
        }
    }
}

/* A bake's tracks include the original of a channel that only an earlier bake keyed. The take's own
 * curves were restored already, so those tracks are dropped. */
static void drop_originals(const fln_clip *simulated, const fln_track *const *unbaked,
                           const fln_track **written)
{
    for (uint32_t i = 0; i < simulated->track_count; i++) {
        const fln_track *track = &simulated->tracks[i];
        if (is_original(simulated->rig, track, unbaked)) {
            written[track_slot(track->bone, track->channel)] = NULL;
        }
    }
}

/* Removing takes changes the indices of later ones, so a take is found by its id. */
static uint32_t find_take(const fbx_scene *scene, const placement *place)
{
    uint32_t index =
        (uint32_t)place->take < scene->take_count ? (uint32_t)place->take : scene->take_count - 1;
    while (index > 0 && scene->takes[index]->id != place->id) {
        index--;
    }
    return index;
}

static bool bake_take(patch *file, const fbx_baked_clip *clip, const placement *place,
                      fln_error *error)
{
    SCRATCH_ARENA(scratch, file->memory->context);
    const uint32_t index = find_take(&file->scene, place);
    const fln_track **written = clip_index_tracks(clip->simulated, &scratch);
    const fln_track **unbaked = clip_index_tracks(clip_unbaked(clip->whole), &scratch);
    fbx_tracks tracks = {file->rig, &file->match, clip_index_tracks(clip->whole, &scratch), written,
                         .between_frames = clip->between_frames};
    fbx_take take;
    if (scratch.failed) {
        return fail_memory(error);
    }
    mark_simulated(file, clip, 1);
    drop_originals(clip->simulated, unbaked, written);
    if (place->take == FLN_NONE) {
        add_earlier_bakes(file, clip->whole, unbaked, written);
    } else {
        memcpy(tracks.skipped, clip->skipped, sizeof tracks.skipped);
    }
    if (!memchr(file->marked, true, file->rig->bone_count)) {
        return true;
    }
    fbx_edit_ensure_layer(&file->editor, file->scene.takes[index]);
    if (file->scene_memory->failed) {
        return fail_memory(error);
    }
    if (!fbx_take_open(&scratch, &file->scene, index, &take, error)) {
        return false;
    }
    tracks.fps = clip->simulated->fps > 0 ? clip->simulated->fps : take.fps;
    for (int32_t bone = 0; bone < (int32_t)file->rig->bone_count; bone++) {
        if (file->marked[bone] &&
            !bake_bone(file, &take, &tracks, bone,
                       clip_bone_state(clip->whole, bone) != BONE_BAKED_LOST &&
                           fbx_bake_state(&take, model_of(file, bone)) != BONE_BAKED_LOST,
                       error)) {
            return false;
        }
    }
    return true;
}

static bool bake_takes(patch *file, fln_error *error)
{
    for (uint32_t i = 0; i < file->job->clip_count; i++) {
        if (!report(file, 1, i, error) ||
            !bake_take(file, &file->job->clips[i], &file->places[i], error)) {
            return false;
        }
    }
    return true;
}

/* A clip's file is not previewed, and there are many of them, so it gets paths alone. */
static bool move_textures(patch *file, fln_error *error)
{
    const fbx_patch_job *job = file->job;
    return !job->source || fbx_move_textures(&file->editor, job->source, job->path,
                                             job->source == job->asset->source, error);
}

bool fbx_patch(const fbx_patch_job *job, buffer *output, fln_error *error)
{
    const fln_rig *rig = job->asset->rig;
    SCRATCH_ARENA(scratch, rig->base.context);
    SCRATCH_ARENA(scene_memory, rig->base.context);
    SCRATCH_BUFFER(bytes, rig->base.context);
    patch file = {.job = job,
                  .rig = rig,
                  .memory = &scratch,
                  .scene_memory = &scene_memory,
                  .bytes = &bytes,
                  .places = ARENA_NEW(&scratch, placement, job->clip_count),
                  .moved_slots = ARENA_NEW(&scratch, bool, rig_slot_count(rig)),
                  .marked = ARENA_NEW(&scratch, bool, rig->bone_count),
                  .warned = ARENA_NEW(&scratch, bool, rig->bone_count)};
    if (scratch.failed) {
        return fail_memory(error);
    }
    return (open_file(&file, error) && shape_file(&file, error) && bake_takes(&file, error) &&
            move_textures(&file, error) && write_scene(&file, output, error)) ||
           fail_within(error, job->source ? job->source->path : job->path);
}
