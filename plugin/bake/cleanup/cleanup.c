#include "bake/cleanup/cleanup.h"

#include "bake/cleanup/job.h"
#include "bake/cleanup/shared_model.h"
#include "base/timers.h"
#include "model/transform.h"
#include "recipe/keys.h"

#include <string.h>

typedef struct key_writer {
    const cleanup_job *job;
    key_table *keys;
    fln_transform *pose;
    matrix *before;
    matrix *after;
} key_writer;

static spatial correction_at(const cleanup_job *job, double place, uint32_t index)
{
    const size_t before = (size_t)place % job->knots.count;
    const size_t after = (before + 1) % job->knots.count;
    const spatial from = job->corrections[before * job->set.count + index];
    const spatial to = job->corrections[after * job->set.count + index];
    return spatial_add_scaled(from, spatial_add_scaled(to, from, -1),
                              (float)(place - floor(place)));
}

static void place_key(const key_writer *work, uint32_t key, matrix *bones)
{
    keyed_clip_sample(&work->job->clip, keys_time(work->keys, key), work->pose);
    rig_matrices(work->job->set.worn->rig, work->pose, bones);
}

/* The solve leaves a pinned end a hair's breadth off. Its last bone takes that up. */
static void restore_anchors(const key_writer *work, uint32_t key)
{
    const joint_set *set = &work->job->set;
    for (const anchor *held = set->anchors; held < set->anchors + set->anchor_count; held++) {
        /* An anchor above it in the same chain has just moved it. */
        if (held == set->anchors || held->chain == held[-1].chain) {
            place_key(work, key, work->after);
        }
        const joint *last = &set->joints[held->joint];
        const int32_t parent = set->worn->rig->parents[last->bone];
        float3 drift = matrix_times(&work->before[held->bone], held->offset) -
                       matrix_times(&work->after[held->bone], held->offset);
        drift *= anchor_grip(held, work->job->clip.played->line.begin + keys_time(work->keys, key));
        if (parent != FLN_NONE) {
            matrix inverse;
            glm_mat4_inv(work->after[parent].columns, inverse.columns);
            drift[3] = 0;
            drift = matrix_times(&inverse, drift);
        }
        if (isnormal(length3(drift))) {
            float *translation = keys_row(work->keys, key)[last->column].translation;
            store3(translation, load3(translation) + drift);
            work->keys->added_channels[last->column] |= 1 << FLN_CHANNEL_TRANSLATION;
        }
    }
}

static void correct_key(const key_writer *work, uint32_t key)
{
    const cleanup_job *job = work->job;
    const clip_run *played = job->clip.played;
    const double time = keys_time(work->keys, key);
    const double place = knots_place(&job->knots, job->clip.grid, time);
    if (job->set.anchor_count > 0) {
        place_key(work, key, work->before);
    }
    for (uint32_t index = 0; index < job->set.count; index++) {
        const joint *own = &job->set.joints[index];
        const bound_chain *chain = &played->chains->chains[own->point->chain];
        const float weight =
            fminf(chain_weight_at(chain, own->point, played->line.begin + time), 1);
        const spatial correction = spatial_scale(correction_at(job, place, index), weight);
        if (length3(correction.angular) + length3(correction.linear) > 0) {
            joint_correct(own, correction, &keys_row(work->keys, key)[own->column]);
            work->keys->added_channels[own->column] |=
                1 << FLN_CHANNEL_ROTATION | (own->most_shift > 0) << FLN_CHANNEL_TRANSLATION;
        }
    }
    if (job->set.anchor_count > 0) {
        restore_anchors(work, key);
    }
}

static bool correct_keys(const cleanup_job *job, key_table *keys, clip_run *played, arena *scratch)
{
    const uint32_t bones = job->set.worn->rig->bone_count;
    const key_writer work = {job, keys, .pose = ARENA_NEW(scratch, fln_transform, bones),
                             ARENA_NEW(scratch, matrix, bones), ARENA_NEW(scratch, matrix, bones)};
    keys->added_channels = ARENA_NEW(&played->memory, uint8_t, keys->chains->written.count);
    if (scratch->failed || !keys->added_channels) {
        return false;
    }
    for (uint32_t key = 0; key < keys->count; key++) {
        correct_key(&work, key);
    }
    return true;
}

static bool is_grabbed(const bound_chain *chain, double time)
{
    bool is_held = false;
    for (uint32_t i = 0; i < chain->settings->pins.count; i++) {
        const pin_settings *pin = &chain->settings->pins.items[i];
        is_held |= pin->bone && keyed_number(pin, &pin->weight, time) > 0;
    }
    return is_held;
}

/* A hand that holds a garment is inside it on purpose. No correction could get it out, and the
 * search for one would throw the garment about. */
static void spare_grabs(const cleanup_job *job)
{
    const outfit *worn = job->set.worn;
    for (const anchor *held = job->set.anchors; held < job->set.anchors + job->set.anchor_count;
         held++) {
        bool *is_free = job->is_free + worn->bone_parts[job->set.joints[held->joint].bone];
        for (uint32_t at = 0; at < job->knots.count; at++) {
            const double time = job->clip.played->line.begin + job->knots.knots[at].times[0];
            is_free[(size_t)at * worn->part_count] &= !is_grabbed(held->chain, time);
        }
    }
}

static bool clear_clipping(cleanup_job *job, key_table *keys, clip_run *played,
                           const shared_model *shared, arena *scratch, fln_error *error)
{
    job->set.model = &shared->model;
    job->corrections = ARENA_NEW(scratch, spatial, (size_t)job->knots.count * job->set.count);
    if (!job->corrections) {
        return fail_memory(error);
    }
    return cleanup_solve(job, error) &&
           (correct_keys(job, keys, played, scratch) || fail_memory(error));
}

bool cleanup_keys(key_table *keys, clip_run *played, const frame_grid *grid, const fln_asset *asset,
                  const shared_outfit *dressed, fln_error *error)
{
    cleanup_job job = {asset->base.context, played->tracker, {played, keys, grid}};
    TIME_STAGE(job.context, STAGE_CLEANUP);
    SCRATCH_ARENA(scratch, job.context);
    const bool suits_blender =
        asset->source && asset->source->is_from_fbx && isnan(played->settings->clean_up_shift);
    if (!joint_set_create(&job.set, &dressed->worn, played, &scratch) ||
        (suits_blender && !joint_set_hold_connected(&job.set, &scratch))) {
        return fail_memory(error);
    }
    if (job.set.count == 0) {
        return true;
    }
    if (!timeline_init(&job.clip.line, played->line.clip, NULL, &scratch) ||
        !knots_choose(&job.knots, &job.clip, &dressed->worn, &scratch)) {
        return fail_memory(error);
    }
    const size_t flags = (size_t)job.knots.count * dressed->worn.part_count;
    job.is_free = ARENA_NEW(&scratch, bool, flags);
    if (!job.is_free) {
        return fail_memory(error);
    }
    if (!cleanup_find_clipping(&job, error)) {
        return false;
    }
    spare_grabs(&job);
    if (!memchr(job.is_free, true, flags)) {
        return true;
    }
    const shared_model *shared = shared_model_get(asset, dressed, error);
    const bool succeeded = shared && clear_clipping(&job, keys, played, shared, &scratch, error);
    object_release(shared);
    return succeeded;
}
