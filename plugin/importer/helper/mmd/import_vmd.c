/* A VMD file has no skeleton, so its clip plays on the standard one. The scene also keeps the keys
 * as they are, for an MMD model to play on its own. */
#include "formats/mmd/vmd.h"
#include "importer/helper/mmd/mmd_skeleton.h"
#include "model/named_motion_clip.h"

static bool keep_clip(import_job *job, const fln_clip *clip)
{
    fln_track *tracks = ARENA_COPY(&job->memory, clip->tracks, clip->track_count);
    for (uint32_t index = 0; tracks && index < clip->track_count; index++) {
        fln_track *track = &tracks[index];
        track->times = ARENA_COPY(&job->memory, track->times, track->key_count);
        track->values = ARENA_COPY(&job->memory, track->values, track_float_count(track));
    }
    job->scene.clip_count = 1;
    job->scene.clips = JOB_NEW(job, fln_clip_desc, 1);
    job->scene.clips[0] = (fln_clip_desc){.track_count = clip->track_count,
                                          .name = job_file_stem(job),
                                          .tracks = tracks,
                                          .duration = clip->duration,
                                          .fps = clip->fps};
    return !job->memory.failed;
}

static bool play_on(import_job *job, const fln_rig *rig, fln_error *error)
{
    const named_motion *motion = &job->scene.motion;
    const motion_target target = {.rig = rig, .morphs = &job->scene.morphs};
    const int32_t *bound = named_motion_bind(motion, &target, &job->memory);
    if (!bound) {
        return fail_memory(error);
    }
    const fln_clip *clip =
        named_motion_clip(motion, &target, bound, job_file_stem(job), NULL, error);
    const bool kept = clip && (keep_clip(job, clip) || fail_memory(error));
    object_release(clip);
    return kept;
}

bool import_vmd(import_job *job, fln_error *error)
{
    imported_scene *scene = &job->scene;
    bool moves_camera = false;
    if (!vmd_read(job->source->bytes, job->source->size, &job->memory, &scene->motion,
                  &moves_camera, error) ||
        !named_motion_adopt(&scene->motion, &job->memory, error) ||
        !mmd_skeleton_make(job, error)) {
        return false;
    }
    /* No error, since a dance's folder usually has its camera too. */
    if (scene->motion.channel_count == 0) {
        job_warn(job, "this VMD file %s; use the one with the model's motion",
                 moves_camera ? "moves only a camera" : "has no keys of bones or morphs");
        return true;
    }
    const fln_rig_desc desc = {.size = sizeof desc,
                               .bone_count = scene->bone_count,
                               .names = scene->names,
                               .parents = scene->parents,
                               .rest = scene->rest};
    fln_rig *rig = rig_create(job->context, &desc, error);
    const bool played = rig && rig_set_logic(rig, &scene->logic, error) && play_on(job, rig, error);
    object_release(rig);
    return played;
}
