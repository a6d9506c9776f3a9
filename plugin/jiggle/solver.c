/* Makes solvers, and gives them new recipes. */
#include "jiggle/machine.h"

#include "base/context.h"
#include "jiggle/scene/prop_scene.h"
#include "jiggle/solver_batch.h"
#include "model/transform.h"

static moment new_moment(const fln_rig *rig, arena *memory)
{
    return (moment){.component = TRANSFORM_IDENTITY,
                    .colliders =
                        arena_reserve(memory, LIMIT_SOLVER_HOST_COLLIDERS, sizeof(fln_collider)),
                    .pose = ARENA_COPY(memory, rig->rest, rig->bone_count)};
}

static bool make_state(fln_solver *solver, const scenery *around, fln_error *error)
{
    arena *memory = &solver->memory;
    const fln_rig *rig = solver->plan.rig;
    solver->shown = ARENA_COPY(memory, rig->rest, rig->bone_count);
    solver->guessed = ARENA_COPY(memory, rig->rest, rig->bone_count);
    solver->local = ARENA_COPY(memory, rig->rest, rig->bone_count);
    solver->asked.given.colliders =
        arena_reserve(memory, LIMIT_SOLVER_HOST_COLLIDERS, sizeof(fln_collider));
    solver->seen = new_moment(rig, memory);
    solver->ahead = new_moment(rig, memory);
    solver->stepped = new_moment(rig, memory);

    const size_t size = motion_size(&solver->plan.chains);
    solver->motion = arena_allocate(memory, 1, size + solver->plan.placements_size);
    solver->placements = solver->motion ? (char *)solver->motion + size : NULL;
    solver->props = around ? prop_scene_create(around, &solver->plan.chains, memory) : NULL;
    return !memory->failed || fail_memory(error);
}

/* Fills in all but the solver's `base`. On failure there is nothing to free. */
static bool build(fln_solver *solver, const fln_rig *rig, const fln_recipe *recipe,
                  const scenery *around, fln_error *error)
{
    solver->memory.context = rig->base.context;
    solver->debug_memory.context = rig->base.context;
    solver_plan *plan = &solver->plan;
    if (plan_make(rig, recipe, LANE_PER_STRAND, &solver->memory, plan, error) &&
        make_state(solver, around, error)) {
        solver->solver_batch = solver_batch_join(plan, error);
    }
    if (!solver->solver_batch) {
        arena_free(&solver->memory);
        plan->recipe = NULL;
        solver->props = NULL;
        return false;
    }
    object_retain(recipe);
    object_retain(around);
    return true;
}

static void finish(void *self)
{
    fln_solver *solver = self;
    solver_batch_leave(solver->solver_batch);
    object_release(solver->plan.recipe);
    object_release(solver->props ? solver->props->posed->set : NULL);
    arena_free(&solver->memory);
    arena_free(&solver->debug_memory);
}

fln_solver *solver_create(const fln_rig *rig, const fln_recipe *recipe, fln_error *error)
{
    return solver_create_among(rig, recipe, NULL, error);
}

fln_solver *solver_create_among(const fln_rig *rig, const fln_recipe *recipe, const scenery *around,
                                fln_error *error)
{
    fln_solver *solver = object_create(rig->base.context, sizeof *solver, error);
    if (!solver) {
        return NULL;
    }
    solver->base.finish = finish;
    object_hold(solver, rig);
    const bool built = !solver->base.memory.failed && build(solver, rig, recipe, around, error);
    return object_finish_creating(solver, built, error);
}

const chain_set *solver_chains(const fln_solver *solver)
{
    return &solver->plan.bound;
}

/* The point of `set` that stands for the same thing as one of another set, or FLN_NONE. */
static int32_t same_point(const chain_set *set, const chain_point *point, uint32_t model)
{
    int32_t found = set->bone_points[point->bone];
    if (found != FLN_NONE && point->is_tip) {
        found = set->points[found].main_child;
    }
    if (found == FLN_NONE) {
        return FLN_NONE;
    }
    const chain_point *other = &set->points[found];
    const bool swings = model == MODEL_VRM ? other->turns : other->parent != FLN_NONE;
    const bool is_alike =
        other->is_tip == point->is_tip && set->chains[other->chain].settings->model == model;
    return swings && is_alike ? found : FLN_NONE;
}

static void inherit_chain(fln_solver *rebuilt, const bound_chain *chain, const double origin[3],
                          const fln_solver *old)
{
    const chain_set *old_set = &old->plan.chains;
    for (uint32_t i = chain->first_point; i < chain->first_point + chain->point_count; i++) {
        const int32_t same =
            same_point(old_set, &rebuilt->plan.chains.points[i], chain->settings->model);
        if (same == FLN_NONE) {
            continue;
        }
        const uint32_t group = old->plan.groups.chain_groups[old_set->points[same].chain];
        rebuilt->motion[i] = old->motion[same];
        for (int axis = 0; axis < 3; axis++) {
            const float shift =
                (float)(last_placement(&old->plan, old, group)->origin[axis] - origin[axis]);
            rebuilt->motion[i].position[axis] += shift;
            rebuilt->motion[i].previous[axis] += shift;
        }
    }
}

/* Bones that only the new recipe reads are taken to have been at rest. */
static void inherit(fln_solver *rebuilt, const fln_solver *old)
{
    moment_copy(&old->plan, &old->stepped, &rebuilt->stepped);
    moment_copy(&old->plan, &old->seen, &rebuilt->seen);
    rebuilt->stepped.is_posed = true;
    rebuilt->seen.is_posed = true;
    solver_put_motion_back(old);
    plan_seek(&rebuilt->plan, solver_time(rebuilt, 0));
    solver_refresh_props(rebuilt, true);
    job work;
    job_prepare(&work, rebuilt, &rebuilt->stepped, &rebuilt->stepped.component, rebuilt->shown);
    for (uint32_t i = 0; i < rebuilt->plan.groups.count; i++) {
        const group_plan *group = &rebuilt->plan.groups.items[i];
        placement *placed = last_placement(&rebuilt->plan, rebuilt, i);
        jobs_run_group(&rebuilt->plan, i, RUN_START, &work, 1);
        for (uint32_t chain = 0; chain < group->chain_count; chain++) {
            inherit_chain(rebuilt, group->chains[chain].bound, placed->origin, old);
        }
        jobs_run_group(&rebuilt->plan, i, RUN_SHOW, &work, 1);
        placed->can_sweep = rebuilt->plan.chains.read.count <= old->plan.chains.read.count;
    }
}

bool solver_apply_recipe(fln_solver *solver, const fln_recipe *recipe, const scenery *around,
                         fln_error *error)
{
    fln_solver rebuilt = {.base.context = solver->base.context, .clock = solver->clock};
    if (!build(&rebuilt, solver->plan.rig, recipe, around, error)) {
        return false;
    }
    if (solver->clock.has_started) {
        inherit(&rebuilt, solver);
    }
    finish(solver);
    rebuilt.base = solver->base;
    *solver = rebuilt;
    return true;
}
