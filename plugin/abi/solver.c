#include "abi/entry.h"

#include "jiggle/live.h"
#include "jiggle/machine.h"
#include "model/transform.h"
#include "props/prop_set.h"

static fln_status create(const fln_rig *rig, const fln_recipe *recipe, fln_solver **solver,
                         fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE_RESULT(solver);
    REQUIRE(rig);
    REQUIRE(recipe);
    const prop_set *props = NULL;
    if (prop_set_load(&(prop_user){rig, recipe}, NULL, &props, error)) {
        *solver = solver_create_among(rig, recipe, prop_set_scenery(props), error);
    }
    object_release(props);
    if (*solver) {
        chains_warn(solver_chains(*solver), rig, recipe);
    }
    return error->code;
}

static void release(fln_solver *solver)
{
    object_release(solver);
}

static fln_status step(fln_solver *solver, const fln_frame *frame, fln_transform *pose,
                       fln_error *error)
{
    ENTER_FRAME_CALL(error);
    REQUIRE(solver);
    REQUIRE(pose);
    live_step(&solver, frame, &pose, 1, error);
    return error->code;
}

static fln_status step_many(fln_solver *const *solvers, const fln_frame *frames,
                            fln_transform *const *poses, uint32_t count, fln_error *error)
{
    ENTER_FRAME_CALL(error);
    if (count > 0) {
        REQUIRE(solvers);
        REQUIRE(poses);
        REQUIRE(solvers[0]);
        REQUIRE(poses[0]);
        live_step(solvers, frames, poses, count, error);
    }
    return error->code;
}

static void reset(fln_solver *solver)
{
    if (solver) {
        solver_reset(solver);
    }
}

static void teleport(fln_solver *solver)
{
    if (solver) {
        live_teleport(solver);
    }
}

static fln_status settle(fln_solver *solver, const fln_frame *frame, const fln_transform *pose,
                         fln_error *error)
{
    ENTER_FRAME_CALL(error);
    REQUIRE(solver);
    REQUIRE(pose);
    live_settle(solver, frame, pose, error);
    return error->code;
}

static fln_status apply_recipe(fln_solver *solver, const fln_recipe *recipe, fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE(solver);
    REQUIRE(recipe);
    const prop_set *props = NULL;
    if (prop_set_load(&(prop_user){solver->plan.rig, recipe}, NULL, &props, error) &&
        solver_apply_recipe(solver, recipe, prop_set_scenery(props), error)) {
        chains_warn(solver_chains(solver), solver->plan.rig, recipe);
    }
    object_release(props);
    return error->code;
}

static fln_status save_state(const fln_solver *solver, fln_blob **state, fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE_RESULT(state);
    REQUIRE(solver);
    SCRATCH_ARENA(scratch, solver->base.context);
    void *bytes = arena_reserve(&scratch, solver_state_size(solver), 1);
    if (!bytes) {
        fail_memory(error);
        return error->code;
    }
    solver_save(solver, bytes);
    *state = blob_create(solver->base.context, bytes, solver_state_size(solver), error);
    return error->code;
}

static fln_status load_state(fln_solver *solver, const void *state, uint64_t size, fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE(solver);
    REQUIRE(state);
    solver_load(solver, state, size, error);
    return error->code;
}

static const int32_t *bones(const fln_solver *solver, uint32_t *count)
{
    const bone_list written = solver ? solver_chains(solver)->written : (bone_list){0};
    if (count) {
        *count = written.count;
    }
    return written.items;
}

static fln_status debug_shapes(fln_solver *solver, const fln_transform *animated,
                               const fln_transform *simulated, const fln_debug_shape **shapes,
                               uint32_t *count, fln_error *error)
{
    ENTER_FRAME_CALL(error);
    REQUIRE_RESULT(shapes);
    REQUIRE(count);
    *count = 0;
    REQUIRE(solver);
    REQUIRE(animated);
    REQUIRE(simulated);
    const uint32_t bone_count = solver->plan.rig->bone_count;
    if (transforms_are_finite(animated, bone_count) &&
        transforms_are_finite(simulated, bone_count)) {
        *shapes = solver_debug_shapes(solver, animated, simulated, count);
        if (!*shapes) {
            fail_memory(error);
        }
    } else {
        fail(error, FLN_ERROR_ARGUMENT, "debug_shapes: a pose is not finite");
    }
    return error->code;
}

const fln_solver_api solver_api = {
    .create = create,
    .release = release,
    .step = step,
    .step_many = step_many,
    .reset = reset,
    .teleport = teleport,
    .settle = settle,
    .apply_recipe = apply_recipe,
    .save_state = save_state,
    .load_state = load_state,
    .bones = bones,
    .debug_shapes = debug_shapes,
};
