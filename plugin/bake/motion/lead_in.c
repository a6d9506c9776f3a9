#include "bake/motion/lead_in.h"

#include "model/timeline/rotation.h"
#include "quality/penetration_meter.h"

typedef struct lead_in_job {
    clip_run *played;
    fln_transform *pose;
    penetration_meter meter;
    float *depths;
    const fln_progress *progress;
} lead_in_job;

/* Half of the time is for the move, and half for coming to rest. The chains' ancestors do not move.
 * False if it was cancelled. */
static bool play(const lead_in_job *work, double seconds)
{
    const clip_run *played = work->played;
    const fln_transform *first = played->line.first_pose;
    const fln_transform *rest = played->line.clip->rig->rest;
    const bone_list *read = &played->chains->read;
    const uint32_t steps = (uint32_t)ceil(seconds * STEPS_PER_SECOND / 2);
    solver_set_clock(played->solver, played->line.begin - (double)steps / STEPS_PER_SECOND, 0);
    for (uint32_t step = 0; step <= steps; step++) {
        const float t = (float)step / (float)steps;
        for (uint32_t index = 0; index < read->count; index++) {
            const int32_t bone = read->items[index];
            work->pose[bone] = played->carries[bone] ? first[bone]
                                                     : transform_blend(&rest[bone], &first[bone],
                                                                       t * t * (3 - 2 * t));
        }
        solver_advance(played->solver, work->pose);
        if (!progress_report(work->progress, "lead-in", t, &(fln_error){0})) {
            return false;
        }
    }
    return solver_hold_watched(played->solver, first, steps, work->progress);
}

static float deepest_contact(lead_in_job *work)
{
    clip_run_copy_pose(work->played, work->played->line.first_pose, work->pose);
    solver_show(work->played->solver, work->pose);
    penetration_meter_seek(&work->meter, work->played->line.begin);
    penetration_meter_place(&work->meter, work->pose);
    penetration_meter_measure(&work->meter, work->played->line.first_pose, work->depths);
    float deepest = 0;
    for (uint32_t line = 0; line < work->meter.line_count; line++) {
        deepest = fmaxf(deepest, work->depths[line]);
    }
    return deepest;
}

static lead_in_result untangle(lead_in_job *work, float limit)
{
    fln_solver *solver = work->played->solver;
    solver_hold(solver, work->played->line.first_pose, 0);
    const float tangle = deepest_contact(work);
    solver_reset(solver);
    if (tangle <= limit) {
        return LEAD_IN_NONE;
    }
    if (!play(work, AUTOMATIC_LEAD_IN_SECONDS)) {
        return LEAD_IN_CANCELLED;
    }
    if (deepest_contact(work) < tangle / 2) {
        return LEAD_IN_PLAYED;
    }
    solver_reset(solver);
    return LEAD_IN_NONE;
}

/* The `vrm` model must start as it does in every other player. */
static bool may_tangle(const chain_set *chains)
{
    for (uint32_t chain = 0; chain < chains->chain_count; chain++) {
        if (chains->chains[chain].settings->model == MODEL_VRM) {
            return false;
        }
    }
    return chains->colliders.count > 0;
}

lead_in_result lead_in(clip_run *played, const fln_progress *progress)
{
    const double seconds = played->settings->lead_in;
    if (seconds == 0 || (isnan(seconds) && !may_tangle(played->chains))) {
        return LEAD_IN_NONE;
    }
    SCRATCH_ARENA(scratch, played->memory.context);
    const float limit = penetration_limit(played->recipe, played->line.clip->rig);
    lead_in_job work = {played, clip_run_new_pose(played, &scratch), .progress = progress};
    penetration_meter_init(&work.meter, played->line.clip->rig, played->chains, limit, &scratch);
    work.depths = ARENA_NEW(&scratch, float, work.meter.line_count);
    if (scratch.failed) {
        return LEAD_IN_NO_MEMORY;
    }
    if (isnan(seconds)) {
        return untangle(&work, limit);
    }
    return play(&work, seconds) ? LEAD_IN_PLAYED : LEAD_IN_CANCELLED;
}
