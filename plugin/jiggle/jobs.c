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
    bearing_find(from, &now->component, &work->lie);
    if (now == &solver->stepped) {
        solver->shown_is_current = output == solver->shown;
    }
    /* Later waves read whole transforms from it. */
    if (solver->plan.has_waves && (output == solver->shown || output == solver->guessed)) {
        pose_copy(&solver->plan, now->pose, output);
    }
}

static seat take_seat(const solver_plan *plan, uint32_t index, run_mode mode, const job *work,
                      uint32_t place)
{
    const group_plan *group = &plan->groups.items[index];
    const group_bench *bench = &plan->benches[index];
    const fln_solver *solver = work->solver;
    const seat taken = {work->now->pose,
                        work->output,
                        solver->motion,
                        bench->placements[place],
                        last_placement(plan, solver, index),
                        bench->forces[place],
                        work->now->is_posed};
    const bool takes_time = mode == RUN_STEP || mode == RUN_PEEK;
    const scene_clock clock = {solver_time(solver, mode == RUN_PEEK), solver->clock.period};
    const bool is_cold = !solver->steps_alone;
    prefetch(taken.before, is_cold ? kept_placement_size(group, group->collider_count) : 0);
    scene_place(group, work->now, work->output, &work->lie, bench->positions, taken.placed);
    prefetch(solver->motion, is_cold ? plan->chains.point_count * sizeof(point_motion) : 0);
    scene_forces(group, &plan->recipe->settings, work->now, &work->lie, clock,
                 plan->teleport_distance, takes_time ? taken.before : NULL, taken.placed,
                 taken.forces);
    return taken;
}

void jobs_run_group(const solver_plan *plan, uint32_t group, run_mode mode, const job *jobs,
                    uint32_t count)
{
    const group_plan *planned = &plan->groups.items[group];
    const group_bench *bench = &plan->benches[group];
    const isa_level isa = plan->rig->base.context->isa;
    for (uint32_t first = 0; first < count; first += bench->most_seats) {
        seat seats[MAX_LANES];
        const uint32_t seated =
            count - first < bench->most_seats ? count - first : bench->most_seats;
        const kernel_run run = {mode, seated, seats, jobs->solver->steps_alone};
        for (uint32_t i = 0; i < run.seat_count; i++) {
            seats[i] = take_seat(plan, group, mode, &jobs[first + i], i);
        }
        const bool has_collapsed = planned->model == MODEL_VRM
                                       ? KERNEL_PICK(isa, jiggle_run_vrm)(bench->lanes, &run)
                                       : KERNEL_PICK(isa, jiggle_run_pose)(bench->lanes, &run);
        for (uint32_t i = 0; i < run.seat_count; i++) {
            fln_solver *solver = jobs[first + i].solver;
            if (jobs[first + i].now == &solver->stepped) {
                memcpy(seats[i].before, seats[i].placed,
                       kept_placement_size(planned, seats[i].placed->collider_count));
            }
            if (has_collapsed && !atomic_load(&solver->has_warned)) {
                chains_warn_of_scale(&plan->chains, plan->rig, seats[i].input, &solver->has_warned);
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

void jobs_run(const solver_plan *plan, run_mode mode, const job *jobs, uint32_t count)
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

void solver_put_motion_back(const fln_solver *solver)
{
    for (uint32_t i = 0; solver->steps_alone && i < solver->plan.groups.count; i++) {
        KERNEL_PICK(solver->base.context->isa, jiggle_put_back)(solver->plan.benches[i].lanes);
    }
}

void solver_refresh(fln_solver *solver)
{
    job work;
    job_prepare(&work, solver, &solver->stepped, &solver->stepped.component, solver->shown);
    jobs_run(&solver->plan, RUN_SHOW, &work, 1);
}
