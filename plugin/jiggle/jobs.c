/* Sets the scene for each character of a run, and hands it to a kernel. */
#include "jiggle/machine.h"

#include "base/context.h"
#include "base/tasks.h"

#include <string.h>

/* Fewer are done before another thread has woken. */
enum { POINTS_WORTH_THREADS = 4096 };

void job_prepare(job *work, fln_solver *solver, const moment *now, const fln_transform *from,
                 fln_transform *output)
{
    work->solver = solver;
    work->now = now;
    work->output = output;
    component_motion_find(from, &now->component, &work->component);
    if (now == &solver->stepped) {
        solver->shown_is_current = output == solver->shown;
    }
    /* Later waves read whole transforms from it. */
    if (solver->plan.has_waves && (output == solver->shown || output == solver->guessed)) {
        pose_copy(&solver->plan, now->pose, output);
    }
}

static character_slot fill_slot(const solver_plan *plan, uint32_t index, const job *work,
                                uint32_t place)
{
    const group_workspace *workspace = &plan->workspaces[index];
    return (character_slot){work->now->pose,
                            work->output,
                            work->solver->motion,
                            workspace->placements[place],
                            last_placement(plan, work->solver, index),
                            workspace->forces[place],
                            work->now->is_posed,
                            work->solver->props};
}

/* Each stage is one long line of dependent operations, so the characters take turns. */
static void set_scenes(const solver_plan *plan, uint32_t index, const kernel_run *run,
                       const job *jobs)
{
    const group_plan *group = &plan->groups.items[index];
    const character_slot *slots = run->slots;
    const bool is_cold = !run->is_owner_alone;
    for (uint32_t i = 0; i < run->slot_count; i++) {
        prefetch(slots[i].before, is_cold ? kept_placement_size(group, group->collider_count) : 0);
        scene_place_body(group, slots[i].input, slots[i].output, plan->workspaces[index].positions,
                         slots[i].placed);
    }
    for (uint32_t i = 0; i < run->slot_count; i++) {
        prefetch(slots[i].motion, is_cold ? plan->chains.point_count * sizeof(point_motion) : 0);
        scene_place_colliders(group, jobs[i].now, &jobs[i].component, slots[i].placed);
    }
    const bool takes_time = run->mode == RUN_STEP || run->mode == RUN_PEEK;
    for (uint32_t i = 0; i < run->slot_count; i++) {
        const fln_solver *solver = jobs[i].solver;
        const scene_clock clock = {solver_time(solver, run->mode == RUN_PEEK),
                                   solver->clock.period};
        scene_forces(group, &plan->recipe->settings, jobs[i].now, &jobs[i].component, clock,
                     plan->teleport_distance, takes_time ? slots[i].before : NULL, slots[i].placed,
                     slots[i].forces);
    }
}

void jobs_run_group(const solver_plan *plan, uint32_t group, run_mode mode, const job *jobs,
                    uint32_t count)
{
    const group_plan *planned = &plan->groups.items[group];
    const group_workspace *workspace = &plan->workspaces[group];
    const isa_level isa = plan->rig->base.context->isa;
    for (uint32_t first = 0; first < count; first += workspace->capacity) {
        character_slot slots[MAX_LANES];
        const uint32_t filled =
            count - first < workspace->capacity ? count - first : workspace->capacity;
        kernel_run run = {mode, filled, slots, jobs->solver->steps_alone};
        for (uint32_t i = 0; i < run.slot_count; i++) {
            slots[i] = fill_slot(plan, group, &jobs[first + i], i);
            run.has_props |= slots[i].props && mode != RUN_SHOW && mode != RUN_RESOLVE;
        }
        set_scenes(plan, group, &run, jobs + first);
        for (uint32_t i = 0; i < run.slot_count && workspace->turned_poses[i]; i++) {
            reversed_turn_pose(&plan->chains, planned, slots[i].input, workspace->turned_poses[i]);
            slots[i].input = workspace->turned_poses[i];
            slots[i].is_posed = true;
        }
        const bool has_collapsed = planned->model == MODEL_VRM
                                       ? KERNEL_PICK(isa, jiggle_run_vrm)(workspace->lanes, &run)
                                       : KERNEL_PICK(isa, jiggle_run_pose)(workspace->lanes, &run);
        for (uint32_t i = 0; i < run.slot_count; i++) {
            fln_solver *solver = jobs[first + i].solver;
            const fln_transform *pose = jobs[first + i].now->pose;
            if (workspace->turned_poses[i]) {
                reversed_turn_back(&plan->chains, planned, pose, slots[i].input, slots[i].output);
            }
            if (jobs[first + i].now == &solver->stepped) {
                memcpy(slots[i].before, slots[i].placed,
                       kept_placement_size(planned, slots[i].placed->collider_count));
            }
            if (has_collapsed && !atomic_load(&solver->has_warned)) {
                chains_warn_of_scale(&plan->chains, plan->rig, pose, &solver->has_warned);
            }
        }
    }
}

typedef struct wave {
    const solver_plan *plan;
    uint32_t first_group;
    run_mode mode;
    const job *jobs;
    uint32_t job_count;
} wave;

static void run_group_of_wave(void *data, uint32_t index, uint32_t worker)
{
    (void)worker;
    const wave *shared = data;
    jobs_run_group(shared->plan, shared->first_group + index, shared->mode, shared->jobs,
                   shared->job_count);
}

static void run_waves(const solver_plan *plan, run_mode mode, const job *jobs, uint32_t count)
{
    const group_list *groups = &plan->groups;
    if (count == 0 || plan->chains.point_count < POINTS_WORTH_THREADS) {
        for (uint32_t group = 0; count > 0 && group < groups->count; group++) {
            jobs_run_group(plan, group, mode, jobs, count);
        }
        return;
    }
    for (uint32_t first = 0, end = 0; first < groups->count; first = end) {
        while (end < groups->count && groups->items[end].wave == groups->items[first].wave) {
            end++;
        }
        tasks_run(plan->rig->base.context, end - first, run_group_of_wave,
                  &(wave){plan, first, mode, jobs, count});
    }
}

static void run_at_own_times(const solver_plan *plan, run_mode mode, const job *jobs,
                             uint32_t count)
{
    if (!plan->chains.has_keys) {
        run_waves(plan, mode, jobs, count);
        return;
    }
    /* Each character has a clock of its own, and the lanes hold the settings of one time. */
    for (uint32_t i = 0; i < count; i++) {
        plan_seek(plan, solver_time(jobs[i].solver, mode == RUN_PEEK));
        run_waves(plan, mode, &jobs[i], 1);
    }
}

void jobs_run(const solver_plan *plan, run_mode mode, const job *jobs, uint32_t count)
{
    for (const job *work = jobs; mode != RUN_SHOW && work < jobs + count; work++) {
        if (work->solver->props) {
            solver_place_props(work->solver, work->now, mode);
        }
    }
    run_at_own_times(plan, mode, jobs, count);
    for (const job *work = jobs; mode != RUN_SHOW && work < jobs + count; work++) {
        if (work->solver->props && mode != RUN_PEEK) {
            solver_keep_props(work->solver, false);
        }
    }
}

void solver_put_motion_back(const fln_solver *solver)
{
    for (uint32_t i = 0; solver->steps_alone && i < solver->plan.groups.count; i++) {
        KERNEL_PICK(solver->base.context->isa, jiggle_put_back)(solver->plan.workspaces[i].lanes);
    }
}

void solver_refresh(fln_solver *solver)
{
    job work;
    job_prepare(&work, solver, &solver->stepped, &solver->stepped.component, solver->shown);
    jobs_run(&solver->plan, RUN_SHOW, &work, 1);
}
