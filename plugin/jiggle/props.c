/* Gives a solver its props, and keeps them in step with its clock. */
#include "jiggle/machine.h"

#include "jiggle/scene/prop_scene.h"

/* Props stand still while the chains warm up, and start again with each pass of a loop. */
static double prop_time(const solver_clock *clock, int64_t steps_on)
{
    const int64_t period = llround(clock->period * STEPS_PER_SECOND);
    const int64_t steps = clock->steps + steps_on > 0 ? clock->steps + steps_on : 0;
    return clock->start + (double)(period > 0 ? steps % period : steps) / STEPS_PER_SECOND;
}

void solver_place_props(fln_solver *solver, const moment *now, run_mode mode)
{
    const solver_plan *plan = &solver->plan;
    prop_scene_place(solver->props, &plan->chains, now, prop_time(&solver->clock, mode == RUN_PEEK),
                     plan->teleport_distance);
}

void solver_keep_props(fln_solver *solver, bool has_jumped)
{
    posed_scenery_remember(solver->props->posed);
    solver->props->has_jumped = has_jumped;
}

void solver_refresh_props(fln_solver *solver, bool has_jumped)
{
    if (solver->props) {
        solver_place_props(solver, &solver->stepped, RUN_SHOW);
        solver_keep_props(solver, has_jumped);
    }
}

posed_scenery *solver_props(fln_solver *solver)
{
    return solver->props ? solver->props->posed : NULL;
}
