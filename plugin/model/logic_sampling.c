#include "model/logic_sampling.h"

#include "base/bounds.h"
#include "base/buffer.h"
#include "model/key_times.h"
#include "model/rig_logic_solve.h"
#include "model/transform.h"

#include <string.h>

enum { DEFAULT_FPS = 30, KEYS_BETWEEN_REPORTS = 256 };

/* Seconds. Nearer times count as one, and a stepped key holds until this long before the next. */
static const double LEAST_GAP = 2.5e-4;
static const double STEP_LENGTH = 1e-3;

static void add_time(buffer *times, const fln_clip *clip, double time)
{
    if (time >= 0 && time <= clip->duration) {
        buffer_append(times, &time, sizeof time);
    }
}

static bool have_same_times(const fln_track *first, const fln_track *second)
{
    return first->key_count == second->key_count && first->interpolation == second->interpolation &&
           memcmp(first->times, second->times, first->key_count * sizeof *first->times) == 0;
}

static void add_key_times(buffer *times, const fln_clip *clip)
{
    const fln_track *previous = NULL;
    for (uint32_t index = 0; index < clip->track_count; index++) {
        const fln_track *track = &clip->tracks[index];
        if (track->channel == FLN_CHANNEL_MORPH || track->key_count == 1 ||
            (previous && have_same_times(previous, track))) {
            continue;
        }
        for (uint32_t key = 0; key < track->key_count; key++) {
            add_time(times, clip, track->times[key]);
            if (track->interpolation == FLN_INTERPOLATION_STEP) {
                add_time(times, clip, track->times[key] - STEP_LENGTH);
            }
        }
        previous = track;
    }
}

/* Fills `list` with rising times, and returns how many. What follows a swing is keyed as that is.
 */
static size_t list_times(const logic_run *run, buffer *list)
{
    const fln_clip *clip = run->swing ? run->swing : run->clip;
    const double fps = clip->fps > 0 ? fmin(clip->fps, LIMIT_FPS) : DEFAULT_FPS;
    for (uint32_t frame = 0; frame / fps < clip->duration; frame++) {
        add_time(list, clip, frame / fps);
    }
    add_time(list, clip, clip->duration);
    add_key_times(list, clip);
    if (list->failed) {
        return 0;
    }
    double *times = (double *)list->data;
    const size_t listed = list->size / sizeof *times;
    key_times_sort(times, listed);
    size_t count = 1;
    for (size_t index = 1; index < listed; index++) {
        /* Files hold times as floats, which lie further apart late in a clip. */
        if (times[index] - times[count - 1] > fmax(LEAST_GAP, times[index] * 4e-7)) {
            times[count++] = times[index];
        }
    }
    return count;
}

/* One track for each channel that the run drives, without keys. Returns how many. */
static uint32_t list_tracks(const logic_run *run, bool *listed_slots, fln_track *tracks)
{
    const rig_logic *logic = &run->clip->rig->logic;
    uint32_t count = 0;
    for (uint32_t index = 0; index < logic->constraint_count; index++) {
        const rig_constraint *constraint = &logic->constraints[index];
        const uint32_t channel = constraint_channel(constraint);
        for (uint32_t i = 0; run->solves[index] && i < constraint_driven_count(constraint); i++) {
            const int32_t bone = constraint_driven_bone(logic, constraint, i);
            if (!listed_slots[track_slot(bone, channel)]) {
                listed_slots[track_slot(bone, channel)] = true;
                tracks[count++] = (fln_track){.size = sizeof *tracks,
                                              .bone = bone,
                                              .channel = channel,
                                              .width = channel == FLN_CHANNEL_ROTATION ? 4 : 3};
            }
        }
    }
    return count;
}

static void solve_pose(const logic_run *run, double time, fln_transform *pose)
{
    const fln_rig *rig = run->clip->rig;
    const rig_logic *logic = &rig->logic;
    clip_sample(run->clip, time, pose);
    for (uint32_t index = logic->constraint_count; run->swing && index-- > 0;) {
        if (run->solves[index]) {
            constraint_undo(rig, &logic->constraints[index], pose);
        }
    }
    for (uint32_t index = 0; run->swing && index < run->swing->track_count; index++) {
        track_apply(&run->swing->tracks[index], time, pose);
    }
    for (uint32_t index = 0; index < logic->constraint_count; index++) {
        float is_on = run->solves[index];
        if (run->solves[index] && run->switches && run->switches[index]) {
            track_sample(run->switches[index], time, &is_on);
        }
        if (is_on != 0) {
            constraint_solve(rig, &logic->constraints[index], pose);
        }
    }
}

static void record_key(const fln_track *track, size_t key, const fln_transform *local)
{
    float *value = (float *)track->values + key * track->width;
    if (track->channel == FLN_CHANNEL_TRANSLATION) {
        memcpy(value, local->translation, sizeof local->translation);
        return;
    }
    memcpy(value, local->rotation, sizeof local->rotation);
    quat_normalize(value);
    if (key > 0) {
        quat_align(value - 4, value);
    }
}

void track_shorten_if_constant(fln_track *track)
{
    for (size_t index = track->width; index < track_float_count(track); index++) {
        if (track->values[index] != track->values[index - track->width]) {
            return;
        }
    }
    track->key_count = 1;
}

static bool record_keys(const logic_run *run, const double *times, size_t key_count,
                        fln_track *tracks, uint32_t track_count, arena *memory, fln_error *error)
{
    if (key_count * track_count > LIMIT_CLIP_KEYS) {
        return fail(error, FLN_ERROR_LIMIT,
                    "clip \"%s\": %zu keys on each of the %u bones that constraints drive are past "
                    "the limit of %u keys; split the clip",
                    run->clip->name, key_count, track_count, LIMIT_CLIP_KEYS);
    }
    fln_transform *pose = ARENA_NEW(memory, fln_transform, run->clip->rig->bone_count);
    for (uint32_t index = 0; index < track_count; index++) {
        tracks[index].key_count = (uint32_t)key_count;
        tracks[index].times = times;
        tracks[index].values = ARENA_NEW(memory, float, key_count *tracks[index].width);
    }
    if (memory->failed) {
        return fail_memory(error);
    }
    for (size_t key = 0; key < key_count; key++) {
        if (key % KEYS_BETWEEN_REPORTS == 0 &&
            !progress_report(run->progress, "retarget", (double)key / (double)key_count, error)) {
            return false;
        }
        solve_pose(run, times[key], pose);
        for (uint32_t index = 0; index < track_count; index++) {
            record_key(&tracks[index], key, &pose[tracks[index].bone]);
        }
    }
    for (uint32_t index = 0; index < track_count; index++) {
        track_shorten_if_constant(&tracks[index]);
    }
    return true;
}

fln_clip *logic_sample(const logic_run *run, fln_error *error)
{
    const fln_clip *clip = run->clip;
    SCRATCH_ARENA(scratch, clip->base.context);
    SCRATCH_BUFFER(times, clip->base.context);
    const size_t key_count = list_times(run, &times);
    bool *listed_slots = ARENA_NEW(&scratch, bool, rig_slot_count(clip->rig));
    fln_track *tracks = ARENA_NEW(&scratch, fln_track, 2 * (size_t)clip->rig->bone_count);
    if (scratch.failed || times.failed) {
        fail_memory(error);
        return NULL;
    }
    const fln_clip_desc desc = {.size = sizeof desc,
                                .track_count = list_tracks(run, listed_slots, tracks),
                                .name = clip->name,
                                .tracks = tracks,
                                .duration = clip->duration};
    return record_keys(run, (const double *)times.data, key_count, tracks, desc.track_count,
                       &scratch, error)
               ? clip_create(clip->rig, &desc, error)
               : NULL;
}
