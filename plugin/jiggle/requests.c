/* Checks what a live host hands in. */
#include "jiggle/live.h"

#include "base/context.h"
#include "base/descriptor.h"
#include "jiggle/machine.h"
#include "model/transform.h"

static bool check_frame(const fln_frame *frame, fln_error *error)
{
    if (!(frame->elapsed >= 0) || isinf(frame->elapsed)) {
        return fail(error, FLN_ERROR_ARGUMENT,
                    "the frame's `elapsed` is %g; give the seconds since the last frame, 0 or more",
                    frame->elapsed);
    }
    if (!(frame->weight >= 0 && frame->weight <= 1)) {
        return fail(error, FLN_ERROR_ARGUMENT, "the frame's `weight` is %g; it must be from 0 to 1",
                    frame->weight);
    }
    if (frame->space > FLN_SPACE_COMPONENT || frame->flags != 0) {
        return fail(error, FLN_ERROR_UNSUPPORTED,
                    "the frame has a `space` or `flags` that this version of Flounce lacks; start "
                    "from FLN_FRAME_INIT");
    }
    if (!isfinite(frame->wind[0] + frame->wind[1] + frame->wind[2]) ||
        (frame->component && !transforms_are_finite(frame->component, 1))) {
        return fail(error, FLN_ERROR_ARGUMENT, "the frame's `wind` or `component` is not finite");
    }
    return frame->collider_count <= LIMIT_SOLVER_HOST_COLLIDERS ||
           fail(error, FLN_ERROR_LIMIT,
                "the frame has %u colliders, and the limit is %u; pass only those near the "
                "character",
                frame->collider_count, LIMIT_SOLVER_HOST_COLLIDERS);
}

static bool read_colliders(const fln_frame *frame, fln_collider *colliders, fln_error *error)
{
    for (uint32_t i = 0; i < frame->collider_count; i++) {
        if (!collider_read(frame->colliders, i, &colliders[i], error)) {
            return false;
        }
    }
    return true;
}

static bool check_runs(const solver_plan *plan, const run_list *runs, const fln_transform *pose,
                       fln_error *error)
{
    const isa_level isa = plan->rig->base.context->isa;
    EACH_RUN (run, runs) {
        if (KERNEL_PICK(isa, jiggle_are_finite)(pose + run->first, run->count)) {
            continue;
        }
        uint32_t bone = run->first;
        while (transforms_are_finite(&pose[bone], 1)) {
            bone++;
        }
        return fail(error, FLN_ERROR_ARGUMENT, "the pose of bone \"%s\" is not finite",
                    plan->rig->names[bone]);
    }
    return true;
}

bool live_ask(fln_solver *solver, const fln_solver *like, const fln_frame *frames, uint32_t index,
              const fln_transform *pose, fln_error *error)
{
    request *asked = &solver->asked;
    fln_frame frame;
    if (!DESCRIPTOR_READ(fln_frame, &frame, frames, index, error) || !check_frame(&frame, error) ||
        !read_colliders(&frame, asked->given.colliders, error)) {
        return false;
    }
    asked->elapsed = frame.elapsed;
    asked->weight = frame.weight;
    asked->given.component = frame.component ? *frame.component : TRANSFORM_IDENTITY;
    glm_vec3_copy(frame.wind, asked->given.wind);
    asked->given.collider_count = frame.collider_count;
    asked->given.pose = (fln_transform *)pose;
    asked->component_pose = NULL;
    if (frame.space == FLN_SPACE_COMPONENT) {
        asked->component_pose = asked->given.pose;
        asked->given.pose = solver->local;
        pose_to_local(&like->plan, pose, solver->local);
    }
    const solver_plan *plan = &like->plan;
    moment *given = &asked->given;
    given->is_posed = pose_leaves_rest(plan, given->pose);
    return check_runs(plan, &plan->body_runs, given->pose, error) &&
           (!given->is_posed || check_runs(plan, &plan->chain_runs, given->pose, error));
}

bool live_settle(fln_solver *solver, const fln_frame *frame, const fln_transform *pose,
                 fln_error *error)
{
    TIME_STAGE(solver->base.context, STAGE_JIGGLE);
    if (!live_ask(solver, solver, frame, 0, pose, error)) {
        return false;
    }
    if (solver->asked.elapsed > LIMIT_SETTLE_SECONDS) {
        return fail(error, FLN_ERROR_LIMIT,
                    "cannot settle for %g s; the limit is %g s, and a few are enough",
                    solver->asked.elapsed, LIMIT_SETTLE_SECONDS);
    }
    solver_hold_asked(solver, (uint32_t)lround(solver->asked.elapsed * STEPS_PER_SECOND), NULL);
    return true;
}

void live_teleport(fln_solver *solver)
{
    solver->clock.will_teleport = true;
}

bool live_set_time(fln_solver *solver, double time, fln_error *error)
{
    if (!(fabs(time) <= 1e9)) {
        return fail(error, FLN_ERROR_ARGUMENT, "the time is %g; give seconds, up to 1e9 either way",
                    time);
    }
    solver_set_clock(solver, time - solver->clock.phase / STEPS_PER_SECOND, 0);
    return true;
}
