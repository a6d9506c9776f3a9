/* Fixed steps, for a bake. They go the way of a live host's frames, so that the two agree. */
#include "jiggle/machine.h"

#include "base/context.h"
#include "model/transform.h"

static const moment *ask(fln_solver *solver, const fln_transform *pose, double elapsed)
{
    const moment given = {.component = TRANSFORM_IDENTITY,
                          .colliders = solver->asked.given.colliders,
                          .pose = (fln_transform *)pose,
                          .is_posed = pose_leaves_rest(&solver->plan, pose)};
    solver->asked = (request){.given = given, .elapsed = elapsed, .weight = 1};
    return &solver->asked.given;
}

void solver_advance(fln_solver *solver, fln_transform *pose)
{
    TIME_STAGE(solver->base.context, STAGE_JIGGLE);
    ask(solver, pose, 1.0 / STEPS_PER_SECOND);
    solver_step_alone(solver);
}

bool solver_hold_watched(fln_solver *solver, const fln_transform *pose, uint32_t steps,
                         const fln_progress *progress)
{
    TIME_STAGE(solver->base.context, STAGE_JIGGLE);
    ask(solver, pose, 0);
    return solver_hold_asked(solver, steps, progress);
}

void solver_hold(fln_solver *solver, const fln_transform *pose, uint32_t steps)
{
    solver_hold_watched(solver, pose, steps, NULL);
}

void solver_show(fln_solver *solver, fln_transform *pose)
{
    ask(solver, pose, 0);
    solver_step_alone(solver);
}

void solver_reset(fln_solver *solver)
{
    solver->clock = (solver_clock){0};
}

void solver_set_clock(fln_solver *solver, double time, double period)
{
    solver->clock.start = time;
    solver->clock.period = period;
    solver->clock.steps = 0;
}

void solver_rebase(fln_solver *solver, const fln_transform *pose)
{
    if (solver->clock.has_started) {
        solver_carry(solver, ask(solver, pose, 0));
    }
}

static void restore_faded_chains(const chain_set *set, const group_plan *group, double time,
                                 const fln_transform *original, fln_transform *pose)
{
    for (uint32_t i = 0; i < group->chain_count; i++) {
        const bound_chain *chain = group->chains[i].bound;
        bool is_faded = false;
        for (uint32_t point = 0; point < chain->point_count; point++) {
            is_faded |= chain_weight_at(chain, &set->points[chain->first_point + point], time) < 1;
        }
        for (uint32_t point = 0; is_faded && point < chain->point_count; point++) {
            const int32_t bone = set->points[chain->first_point + point].bone;
            pose[bone] = original[bone];
        }
    }
}

void solver_resolve(fln_solver *solver, double time, fln_transform *simulated)
{
    TIME_STAGE(solver->base.context, STAGE_JIGGLE);
    const solver_plan *plan = &solver->plan;
    plan_seek(plan, time);
    pose_copy(plan, simulated, solver->local);
    const moment *now = ask(solver, solver->local, 0);
    job work;
    job_prepare(&work, solver, now, &now->component, simulated);
    for (uint32_t i = 0; i < plan->groups.count; i++) {
        if (plan->groups.items[i].model == MODEL_POSE) {
            jobs_run_group(plan, i, RUN_RESOLVE, &work, 1);
            restore_faded_chains(&plan->chains, &plan->groups.items[i], time, solver->local,
                                 simulated);
        }
    }
}
