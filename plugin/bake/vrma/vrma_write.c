#include "bake/vrma/vrma_write.h"

#include "bake/vrma/t_pose.h"
#include "base/context.h"
#include "formats/vrm/vrm.h"
#include "model/bake_history.h"

static bool find_t_pose(const fln_asset *character, const char *path, arena *memory, t_pose *pose,
                        fln_error *error)
{
    const fln_asset *unbaked = asset_unbaked(character, false, error);
    const bool found = unbaked && t_pose_make(unbaked, memory, pose, error);
    object_release(unbaked);
    if (!found && error->code == FLN_ERROR_UNSUPPORTED) {
        fail(error, FLN_ERROR_UNSUPPORTED,
             "%s: a VRMA holds the motion of a humanoid in the T-pose, and %s; write a .glb, with "
             "--animation-only for the motion alone",
             path, error->message);
    }
    return found;
}

bool vrma_can_write(const fln_asset *character, const char *path, fln_error *error)
{
    SCRATCH_ARENA(scratch, character->base.context);
    t_pose pose;
    return find_t_pose(character, path, &scratch, &pose, error);
}

static void warn_of_what_players_ignore(const t_pose *pose, const baked_clip *clips, uint32_t count,
                                        const char *path)
{
    const fln_context *context = pose->source->base.context;
    uint32_t swinging = 0;
    for (int32_t bone = 0; (uint32_t)bone < pose->source->bone_count; bone++) {
        uint32_t clip = 0;
        while (clip < count && clip_bone_state(clips[clip].whole, bone) == BONE_NOT_BAKED) {
            clip++;
        }
        swinging += clip < count;
    }
    for (uint32_t part = 0; part < pose->part_count && count > 0; part++) {
        swinging -= clip_bone_state(clips[0].whole, pose->bones[part].source) != BONE_NOT_BAKED;
    }
    if (swinging > 0) {
        context_warn(context,
                     "%s: VRMA players move only the humanoid, so they ignore the swing of %u "
                     "bones and run the avatar's own springs; write a .vrm or .glb to play it",
                     path, swinging);
    }
    if (count > 1) {
        context_warn(context,
                     "%s: most VRMA players take only the first of its %u clips; choose one with "
                     "--clip",
                     path, count);
    }
}

static bool save(const t_pose *pose, const fln_asset *skeleton, const baked_clip *clips,
                 uint32_t count, const char *path, const fln_progress *progress, fln_error *error)
{
    TIME_STAGE(skeleton->base.context, STAGE_WRITE);
    SCRATCH_GLTF_BUILDER(builder);
    if (!gltf_build_animation(&builder, skeleton, clips, count, progress, error)) {
        return false;
    }
    vrm_add_animation_extension(&builder, pose->parts);
    return gltf_save(&builder, path, error);
}

bool vrma_write(const fln_asset *character, const baked_clip *clips, uint32_t count,
                bool between_frames, const char *path, const fln_progress *progress,
                fln_error *error)
{
    SCRATCH_ARENA(scratch, character->base.context);
    t_pose pose;
    baked_clip *converted = ARENA_NEW(&scratch, baked_clip, count);
    if (!(converted ? find_t_pose(character, path, &scratch, &pose, error) : fail_memory(error))) {
        return false;
    }
    const fln_rig *rig = t_pose_rig(&pose, error);
    const fln_asset *skeleton =
        rig ? asset_create(&(fln_asset_desc){sizeof(fln_asset_desc), .rig = rig}, NULL, error)
            : NULL;
    bool succeeded = skeleton != NULL;
    for (uint32_t i = 0; succeeded && i < count; i++) {
        converted[i].whole =
            t_pose_clip(&pose, rig, clips[i].whole, clips[i].simulated->fps, between_frames, error);
        succeeded = converted[i].whole != NULL;
    }
    succeeded = succeeded && save(&pose, skeleton, converted, count, path, progress, error);
    if (succeeded) {
        warn_of_what_players_ignore(&pose, clips, count, path);
    }
    for (uint32_t i = 0; i < count; i++) {
        object_release(converted[i].whole);
    }
    object_release(skeleton);
    object_release(rig);
    return succeeded;
}
