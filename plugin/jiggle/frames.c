/* Turns a host's frames, of any length, into fixed steps.
 *
 * A frame that ends between two steps shows a blend of the last step and a guess at the next. The
 * guess is thrown away, so the motion never depends on the frame rate; and it grows right as the
 * step nears, so the output is smooth and has no delay. */
#include "jiggle/machine.h"

#include "model/transform.h"

#include <string.h>

/* A frame this near to a step's end is taken to be on it. In steps. */
#define ON_STEP 1e-4

typedef struct frame_plan {
    fln_solver *solver;
    uint32_t steps;
    double first_phase;
    double length;   /* in steps */
    bool is_written; /* a run has put the result straight into the host's pose */
} frame_plan;

static bool is_teleport(const solver_plan *plan, const fln_transform *from, const fln_transform *to,
                        double steps)
{
    if (memcmp(from, to, sizeof *to) == 0) {
        return false;
    }
    const float most_degrees = plan->recipe->settings.simulation.teleport_angle;
    const float distance = glm_vec3_distance((float *)from->translation, (float *)to->translation);
    const bool has_turned =
        most_degrees > 0 && memcmp(from->rotation, to->rotation, sizeof to->rotation) != 0;
    steps = fmax(steps, 1);
    return distance > plan->teleport_distance * fabsf(to->scale[1]) * steps ||
           (has_turned && quat_angle(from->rotation, to->rotation) > glm_rad(most_degrees) * steps);
}

static frame_plan plan_frame(const solver_plan *plan, fln_solver *solver)
{
    solver_clock *clock = &solver->clock;
    const moment *given = &solver->asked.given;
    frame_plan frame = {solver, 0, clock->phase,
                        fmin(solver->asked.elapsed, LIMIT_FRAME_SECONDS) * STEPS_PER_SECOND};
    if (!clock->has_started) {
        return frame;
    }
    const moment *last = clock->phase > 0 ? &solver->seen : &solver->stepped;
    if (clock->will_teleport ||
        is_teleport(plan, &last->component, &given->component, frame.length)) {
        solver_carry(solver, given);
    }
    frame.steps = (uint32_t)(clock->phase + frame.length + ON_STEP);
    const double phase = clock->phase + frame.length - frame.steps;
    clock->phase = phase < ON_STEP ? 0 : phase;
    const bool needs_blends = frame.steps > 1 || (frame.steps == 1 && clock->phase > 0);
    if (needs_blends && frame.first_phase == 0) {
        moment_copy(plan, &solver->stepped, &solver->seen);
    }
    return frame;
}

static void prepare_arrival(const solver_plan *plan, frame_plan *frame, const fln_transform *from,
                            job *work)
{
    fln_solver *solver = frame->solver;
    moment_copy(plan, &solver->asked.given, &solver->stepped);
    frame->is_written = solver->asked.weight == 1 && !plan->has_weights;
    job_prepare(work, solver, &solver->stepped, from,
                frame->is_written ? solver->asked.given.pose : solver->shown);
}

static void start(const solver_plan *plan, frame_plan *frames, uint32_t count)
{
    job jobs[MAX_LANES];
    uint32_t taken = 0;
    for (frame_plan *frame = frames; frame < frames + count; frame++) {
        fln_solver *solver = frame->solver;
        if (!solver->clock.has_started) {
            solver->clock.has_started = true;
            solver->clock.will_teleport = false;
            prepare_arrival(plan, frame, &solver->asked.given.component, &jobs[taken++]);
        }
    }
    jobs_run(plan, RUN_START, jobs, taken);
}

/* False if no frame is as long as `step`. */
static bool take_step(const solver_plan *plan, frame_plan *frames, uint32_t count, uint32_t step)
{
    job jobs[MAX_LANES];
    uint32_t taken = 0;
    for (frame_plan *frame = frames; frame < frames + count; frame++) {
        fln_solver *solver = frame->solver;
        if (step > frame->steps) {
            continue;
        }
        const fln_transform from = solver->stepped.component;
        solver->clock.steps++;
        if (step == frame->steps && solver->clock.phase == 0) {
            prepare_arrival(plan, frame, &from, &jobs[taken++]);
        } else {
            const float share = (float)((step - frame->first_phase) / frame->length);
            moment_mix(plan, &solver->seen, &solver->asked.given, share, &solver->stepped);
            job_prepare(&jobs[taken++], solver, &solver->stepped, &from, solver->shown);
        }
    }
    jobs_run(plan, RUN_STEP, jobs, taken);
    return taken > 0;
}

/* Leaves two results for each frame that is not written yet: `shown`, and past a step `guessed`. */
static void look_around(const solver_plan *plan, const frame_plan *frames, uint32_t count)
{
    job shows[MAX_LANES];
    job peeks[MAX_LANES];
    uint32_t show_count = 0;
    uint32_t peek_count = 0;
    for (const frame_plan *frame = frames; frame < frames + count; frame++) {
        fln_solver *solver = frame->solver;
        const moment *given = &solver->asked.given;
        const fln_transform *from = &solver->stepped.component;
        if (solver->clock.phase > 0) {
            if (!solver->shown_is_current) {
                job_prepare(&shows[show_count++], solver, &solver->stepped, from, solver->shown);
            }
            moment_mix(plan, &solver->stepped, given, (float)(1 / solver->clock.phase),
                       &solver->ahead);
            job_prepare(&peeks[peek_count++], solver, &solver->ahead, from, solver->guessed);
        } else if (!frame->is_written && frame->steps == 0) {
            job_prepare(&shows[show_count++], solver, given, from, solver->shown);
            solver->shown_is_current = false;
        }
    }
    jobs_run(plan, RUN_SHOW, shows, show_count);
    jobs_run(plan, RUN_PEEK, peeks, peek_count);
}

static void deliver(const solver_plan *plan, const frame_plan *frame)
{
    fln_solver *solver = frame->solver;
    const request *asked = &solver->asked;
    const double phase = solver->clock.phase;
    if (phase > 0 && frame->length > 0) {
        moment_copy(plan, &asked->given, &solver->seen);
    }
    if (!frame->is_written) {
        pose_blend_results(plan, solver->shown, phase > 0 ? solver->guessed : solver->shown,
                           (float)phase, asked->weight, solver_time(solver, phase),
                           asked->given.pose);
    }
    if (asked->component_pose && asked->weight > 0) {
        pose_to_component(plan, asked->given.pose, asked->component_pose);
    }
}

void solvers_step(const solver_plan *plan, fln_solver *const *solvers, uint32_t count)
{
    frame_plan frames[MAX_LANES];
    for (uint32_t i = 0; i < count; i++) {
        prefetch(solvers[i]->stepped.pose, sizeof(fln_transform));
        prefetch(solvers[i]->placements, sizeof(placement));
        frames[i] = plan_frame(plan, solvers[i]);
    }
    start(plan, frames, count);
    for (uint32_t step = 1; take_step(plan, frames, count, step);) {
        step++;
    }
    look_around(plan, frames, count);
    for (uint32_t i = 0; i < count; i++) {
        deliver(plan, &frames[i]);
    }
}

void solver_step_alone(fln_solver *solver)
{
    solver->steps_alone = true;
    solvers_step(&solver->plan, &solver, 1);
}

bool solver_hold_asked(fln_solver *solver, uint32_t steps, const fln_progress *progress)
{
    const solver_plan *plan = &solver->plan;
    const bool has_started = solver->clock.has_started;
    solver->clock = (solver_clock){solver->clock.start, solver->clock.period,
                                   solver->clock.steps - steps, .has_started = true};
    if (has_started) {
        solver_carry(solver, &solver->asked.given);
    } else {
        moment_copy(plan, &solver->asked.given, &solver->stepped);
    }
    job work;
    job_prepare(&work, solver, &solver->stepped, &solver->stepped.component, solver->shown);
    jobs_run(plan, RUN_START, &work, !has_started);
    for (uint32_t step = 0; step < steps; step++) {
        if (progress && progress->report(progress->user, "holding", (double)step / steps)) {
            return false;
        }
        solver->clock.steps++;
        jobs_run(plan, RUN_STEP, &work, 1);
    }
    return true;
}
