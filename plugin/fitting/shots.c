#include "fitting/shots.h"

#include "bake/baked.h"
#include "bake/keys/keying.h"
#include "bake/motion/lead_in.h"
#include "bake/motion/motion.h"
#include "bake/rebake.h"
#include "base/bounds.h"
#include "model/transform.h"

#include <string.h>

/* More motion than this makes a fit slower, and no better. */
#define ENOUGH_SECONDS 8.0

enum { SAMPLES_OF_A_MEAN = 64 };

marker_set markers_of(const chain_set *chains, const bool *wanted, const fln_rig *rig,
                      arena *memory)
{
    marker_set markers = {.points = ARENA_NEW(memory, const chain_point *, chains->point_count),
                          .swinging_bones = ARENA_NEW(memory, int32_t, chains->point_count),
                          .bones = {.items = ARENA_NEW(memory, int32_t, rig->bone_count)}};
    bool *needed = ARENA_NEW(memory, bool, rig->bone_count);
    for (uint32_t index = 0; !memory->failed && index < chains->point_count; index++) {
        const chain_point *point = &chains->points[index];
        if ((!wanted || wanted[point->chain]) && (point->parent != FLN_NONE || point->moves)) {
            markers.swinging_bones[markers.count] =
                point->parent == FLN_NONE ? point->bone : chains->points[point->parent].bone;
            markers.points[markers.count++] = point;
            for (int32_t bone = point->bone; bone != FLN_NONE && !needed[bone];
                 bone = rig->parents[bone]) {
                needed[bone] = true;
            }
        }
    }
    for (uint32_t bone = 0; !memory->failed && bone < rig->bone_count; bone++) {
        bone_list_add_if(needed[bone], &markers.bones, (int32_t)bone);
    }
    return markers;
}

static float *place_markers(const marker_set *markers, const fln_rig *rig,
                            const fln_transform *pose, matrix *placed, float *places)
{
    for (uint32_t index = 0; index < markers->bones.count; index++) {
        const int32_t bone = markers->bones.items[index];
        matrix local;
        transform_to_matrix(&pose[bone], local.columns);
        if (rig->parents[bone] == FLN_NONE) {
            placed[bone] = local;
        } else {
            glm_mat4_mul(placed[rig->parents[bone]].columns, local.columns, placed[bone].columns);
        }
    }
    for (uint32_t index = 0; index < markers->count; index++, places += 3) {
        const chain_point *point = markers->points[index];
        matrix_point(placed[point->bone].values, point->offset, places);
    }
    return places;
}

static float *read_markers(const marker_set *markers, const fln_rig *rig, const fln_transform *pose,
                           matrix *placed, float *read)
{
    if (markers->reading == MARKER_PLACES) {
        return place_markers(markers, rig, pose, placed, read);
    }
    for (uint32_t index = 0; index < markers->count; index++, read += 4) {
        memcpy(read, pose[markers->swinging_bones[index]].rotation, 4 * sizeof *read);
    }
    return read;
}

float *shot_places(const shot *taken, const fln_clip *clip, const marker_set *markers,
                   float *places, fln_error *error)
{
    SCRATCH_ARENA(scratch, clip->base.context);
    fln_transform *pose = ARENA_NEW(&scratch, fln_transform, clip->rig->bone_count);
    matrix *placed = ARENA_NEW(&scratch, matrix, clip->rig->bone_count);
    if (scratch.failed) {
        fail_memory(error);
        return NULL;
    }
    for (uint32_t frame = 0; frame < taken->grid.count; frame++) {
        clip_sample(clip, taken->played.line.begin + frame_grid_time(&taken->grid, frame), pose);
        places = read_markers(markers, clip->rig, pose, placed, places);
    }
    return places;
}

float *shot_simulate(const shot *taken, const fln_recipe *recipe, const marker_set *markers,
                     progress_tracker *tracker, float *places, fln_error *error)
{
    SCRATCH_CLIP_RUN(played);
    if (!clip_run_open(&played, taken->input, &(clip_library){recipe, .asset = taken->asset},
                       tracker, error)) {
        return NULL;
    }
    /* A bake judges loops, cuts and the need for a lead-in by all the chains. */
    bake_settings settings = *played.settings;
    settings.lead_in = taken->lead_in;
    settings.contact_keys = false;
    played.settings = &settings;
    object_release(played.line.clip);
    played.line = taken->played.line;
    object_retain(played.line.clip);

    const fln_rig *rig = taken->input->rig;
    const clip_library library = {
        recipe, {taken->input->companions}, {taken->input->companion_count}, taken->asset};
    fln_transform *animated = clip_run_new_pose(&played, &played.memory);
    fln_transform *pose = clip_run_new_pose(&played, &played.memory);
    matrix *placed = ARENA_NEW(&played.memory, matrix, rig->bone_count);
    motion recorded;
    SCRATCH_KEYS(keys, recipe->base.context, played.chains);
    if (played.memory.failed ? !fail_memory(error)
                             : !motion_record(&recorded, &played, &library, error) ||
                                   !keys_from_motion(&keys, &recorded, &taken->grid, error)) {
        return NULL;
    }
    for (uint32_t frame = 0; frame < taken->grid.count; frame++) {
        const double time = frame_grid_time(&taken->grid, frame);
        timeline_sample_keys(&played.line, time, animated);
        clip_run_copy_pose(&played, animated, pose);
        clip_run_write_row(&played, keys_row(&keys, frame), pose);
        places = read_markers(markers, rig, pose, placed, places);
    }
    return places;
}

double places_distance(const float *first, const float *second, size_t count)
{
    double sum = 0;
    for (size_t index = 0; index < 3 * count; index++) {
        const double difference = first[index] - second[index];
        sum += difference * difference;
    }
    return count > 0 ? sqrt(sum / (double)count) : 0;
}

static bool track_is_still(const fln_track *track)
{
    const size_t floats = track_float_count(track);
    const size_t period = floats / track->key_count;
    return memcmp(track->values, track->values + period, (floats - period) * sizeof(float)) == 0;
}

/* Whether a track is part of the motion that is to be reproduced. A bone's fixed place is not, nor
 * is a scale that its chain cannot give. */
static bool is_swing(const fln_track *track, const chain_set *chains)
{
    const int32_t point = chains->bone_points[track->bone];
    if (point == FLN_NONE || track->channel == FLN_CHANNEL_MORPH) {
        return false;
    }
    const chain_point *own = &chains->points[point];
    return track->channel == FLN_CHANNEL_ROTATION ? own->turns
           : track->channel == FLN_CHANNEL_SCALE
               ? own->scales
               : (own->turns || own->moves) && !track_is_still(track);
}

bool shots_have_foreign_keys(const shot_sources *sources)
{
    for (uint32_t index = 0; index < sources->count; index++) {
        const fln_clip *clip = sources->clips[index];
        for (uint32_t track = 0; track < clip->track_count; track++) {
            if (is_swing(&clip->tracks[track], sources->chains) &&
                clip_bone_state(clip, clip->tracks[track].bone) != BONE_BAKED) {
                return true;
            }
        }
    }
    return false;
}

/* Leaves it a single key. False if memory ran out. */
static bool hold_at_mean(fln_track *track, double duration, arena *memory)
{
    float *mean = ARENA_NEW(memory, float, 4);
    const bool is_rotation = track->channel == FLN_CHANNEL_ROTATION;
    for (int index = 0; mean && index < SAMPLES_OF_A_MEAN; index++) {
        vec4 value = {0};
        track_sample(track, duration * (index + 0.5) / SAMPLES_OF_A_MEAN, value);
        const float side = is_rotation && glm_vec4_dot(value, mean) < 0 ? -1 : 1;
        glm_vec4_muladds(value, side / SAMPLES_OF_A_MEAN, mean);
    }
    if (mean && is_rotation) {
        glm_quat_normalize(mean);
    }
    track->interpolation = FLN_INTERPOLATION_LINEAR;
    track->key_count = 1;
    track->values = mean;
    return mean;
}

/* A bone that Flounce baked gets its original keys back. Any other bone of a chain is held still.
 */
static const fln_clip *without_swing(const fln_clip *clip, const shot_sources *sources,
                                     const shot_list *shots, fln_error *error)
{
    const chain_set *chains = sources->chains;
    SCRATCH_ARENA(scratch, clip->base.context);
    uint8_t *restored = ARENA_NEW(&scratch, uint8_t, clip->rig->bone_count);
    if (!restored) {
        fail_memory(error);
        return NULL;
    }
    for (int32_t bone = 0; (uint32_t)bone < clip->rig->bone_count; bone++) {
        restored[bone] =
            chains->bone_points[bone] != FLN_NONE && clip_bone_state(clip, bone) == BONE_BAKED;
    }
    fln_clip *bare = clip_with_originals(clip, clip_unbaked(clip), restored, error);
    if (!bare) {
        return NULL;
    }
    uint32_t kept = 0;
    for (uint32_t index = 0; index < bare->track_count; index++) {
        if (restored[bare->tracks[index].bone] || !is_swing(&bare->tracks[index], chains)) {
            bare->tracks[kept++] = bare->tracks[index];
        } else if (sources->is_posed) {
            bare->tracks[kept] = bare->tracks[index];
            if (!hold_at_mean(&bare->tracks[kept++], clip->duration, &bare->base.memory)) {
                object_release(bare);
                fail_memory(error);
                return NULL;
            }
        }
    }
    bare->track_count = kept;
    bare->companions = shots->others;
    bare->companion_count = shots->other_count;
    const fln_clip *input = rebake_input(bare, sources->recipe, true, error);
    object_release(bare);
    return input;
}

static bool find_lead_in(shot *taken, fln_error *error)
{
    const double seconds = taken->played.settings->lead_in;
    const lead_in_result led = isnan(seconds) ? lead_in(&taken->played, NULL) : LEAD_IN_NONE;
    taken->lead_in = led == LEAD_IN_PLAYED ? AUTOMATIC_LEAD_IN_SECONDS : fmax(seconds, 0);
    return led != LEAD_IN_NO_MEMORY || fail_memory(error);
}

static bool add_shot(shot_list *shots, const shot_sources *sources, const marker_set *markers,
                     fln_error *error)
{
    const fln_clip *clip = sources->clips[shots->count];
    shot *taken = &shots->items[shots->count++];
    taken->given = clip;
    taken->asset = sources->asset && sources->asset->rig == clip->rig ? sources->asset : NULL;
    taken->input = without_swing(clip, sources, shots, error);
    if (!taken->input ||
        !clip_run_open(&taken->played, taken->input,
                       &(clip_library){sources->recipe, .asset = taken->asset}, NULL, error)) {
        return false;
    }
    taken->grid = frame_grid_for(taken->played.line.clip, fmin(clip_frame_rate(clip), LIMIT_FPS));
    const size_t count = (size_t)taken->grid.count * markers->count;
    if (count > LIMIT_CLIP_KEYS) {
        return fail(error, FLN_ERROR_LIMIT,
                    "clip \"%s\": %u frames of %u joints are past the limit of %u keys; fit to a "
                    "range of it",
                    clip->name, taken->grid.count, markers->count, LIMIT_CLIP_KEYS);
    }
    SCRATCH_ARENA(scratch, clip->base.context);
    float *places = ARENA_NEW(&scratch, float, 6 * count);
    if (!places) {
        return fail_memory(error);
    }
    float *still = shot_places(taken, clip, markers, places, error);
    if (!still || !shot_places(taken, taken->input, markers, still, error)) {
        return false;
    }
    taken->swing = places_distance(places, still, count);
    return true;
}

static void shot_close(shot *taken)
{
    clip_run_close(&taken->played);
    object_release(taken->input);
}

/* Moves the liveliest of the shots from `first` on to that place. */
static void bring_forward(shot_list *shots, uint32_t first)
{
    uint32_t liveliest = first;
    for (uint32_t index = first; index < shots->count; index++) {
        liveliest = shots->items[index].swing > shots->items[liveliest].swing ? index : liveliest;
    }
    const shot spare = shots->items[first];
    shots->items[first] = shots->items[liveliest];
    shots->items[liveliest] = spare;
}

static void list_others(shot_list *shots, const shot_sources *sources, arena *memory)
{
    const uint32_t count = sources->count;
    const uint32_t more = bake_list_others(sources->clips, count, sources->asset, NULL);
    shots->others = ARENA_NEW(memory, const fln_clip *, (size_t)count + more);
    if (shots->others) {
        shots->other_count = count + more;
        bake_list_others(sources->clips, count, sources->asset, shots->others + count);
    }
    for (uint32_t index = 0; index < shots->other_count; index++) {
        shots->others[index] =
            clip_unbaked(index < count ? sources->clips[index] : shots->others[index]);
    }
}

bool shots_open(shot_list *shots, const shot_sources *sources, arena *memory, fln_error *error)
{
    const uint32_t count = sources->count;
    const marker_set markers = markers_of(sources->chains, NULL, sources->clips[0]->rig, memory);
    *shots = (shot_list){.items = ARENA_NEW(memory, shot, count),
                         .inputs = ARENA_NEW(memory, const fln_clip *, count),
                         .is_posed = sources->is_posed};
    list_others(shots, sources, memory);
    if (memory->failed) {
        return fail_memory(error);
    }
    while (shots->count < count) {
        if (!add_shot(shots, sources, &markers, error)) {
            return false;
        }
    }
    uint32_t kept = 0;
    for (double seconds = 0; kept < count && seconds < ENOUGH_SECONDS; kept++) {
        bring_forward(shots, kept);
        /* A clip in which nothing swings was not animated, and says nothing of the others. */
        if (kept > 0 && shots->items[kept].swing < shots->items[0].swing / 100) {
            break;
        }
        if (!find_lead_in(&shots->items[kept], error)) {
            return false;
        }
        shots->inputs[kept] = shots->items[kept].input;
        seconds += shots->items[kept].grid.duration;
        shots->frame_count += shots->items[kept].grid.count;
    }
    while (shots->count > kept) {
        shot_close(&shots->items[--shots->count]);
    }
    return true;
}

void shots_close(shot_list *shots)
{
    while (shots->count > 0) {
        shot_close(&shots->items[--shots->count]);
    }
}
