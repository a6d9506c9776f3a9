/* Makes solvers, and gives them new recipes. */
#include "jiggle/machine.h"

#include "base/context.h"
#include "model/transform.h"

static run_list find_runs(const chain_set *set, bool in_chains, arena *memory)
{
    SCRATCH_ARENA(scratch, memory->context);
    run_list runs = {.items = ARENA_NEW(&scratch, bone_run, set->read.count)};
    for (uint32_t i = 0, end = UINT32_MAX; runs.items && i < set->read.count; i++) {
        const uint32_t bone = (uint32_t)set->read.items[i];
        if ((set->bone_points[bone] != FLN_NONE) == in_chains) {
            if (bone != end) {
                runs.items[runs.count++].first = bone;
            }
            runs.items[runs.count - 1].count++;
            end = bone + 1;
        }
    }
    memory->failed |= scratch.failed;
    return (run_list){runs.count, ARENA_COPY(memory, runs.items, runs.count)};
}

static void find_followers(solver_plan *plan, arena *memory)
{
    const fln_rig *rig = plan->rig;
    bool *follows = ARENA_NEW(memory, bool, rig->bone_count);
    plan->followers.items = ARENA_NEW(memory, int32_t, rig->bone_count);
    plan->passengers.items = ARENA_NEW(memory, int32_t, rig->bone_count);
    for (int32_t bone = 0; bone < (int32_t)rig->bone_count && !memory->failed; bone++) {
        const int32_t parent = rig->parents[bone];
        follows[bone] =
            plan->chains.bone_points[bone] != FLN_NONE || (parent != FLN_NONE && follows[parent]);
        bone_list_add_if(follows[bone], &plan->followers, bone);
        bone_list_add_if(follows[bone] && plan->chains.bone_points[bone] == FLN_NONE,
                         &plan->passengers, bone);
    }
}

static size_t most_placement_size(const group_plan *group)
{
    return placement_size(group, group->collider_count + LIMIT_SOLVER_HOST_COLLIDERS);
}

static void make_bench(solver_plan *plan, const group_plan *group, arena *memory,
                       group_bench *bench)
{
    const lane_plan laid =
        KERNEL_PICK(memory->context->isa, jiggle_lay_out)(plan->rig, &plan->chains, group, memory);
    bench->lanes = laid.lanes;
    bench->most_seats = laid.most_seats;
    memory->failed |= !bench->lanes;
    bench->positions = arena_reserve(memory, group->body_count, sizeof *bench->positions);
    for (uint32_t i = 0; i < bench->most_seats; i++) {
        bench->placements[i] = arena_reserve(memory, 1, most_placement_size(group));
        bench->forces[i] = arena_reserve(memory, 1, forces_size(group, group->chain_count));
    }
    plan->most_seats = bench->most_seats > plan->most_seats ? bench->most_seats : plan->most_seats;
    plan->has_waves |= group->wave != plan->groups.items->wave;
}

static bool make_plan(solver_plan *plan, arena *memory, fln_error *error)
{
    if (!chains_bind(plan->rig, plan->recipe, memory, &plan->chains, error)) {
        return false;
    }
    if (!groups_plan(plan->rig, &plan->chains, memory, &plan->groups)) {
        return fail_memory(error);
    }
    const float teleport = plan->recipe->settings.simulation.teleport_distance;
    plan->teleport_distance = isnan(teleport) ? 2 * plan->rig->size
                              : teleport > 0  ? teleport
                                              : INFINITY;
    plan->most_seats = 1;
    for (uint32_t i = 0; i < plan->chains.chain_count; i++) {
        const bound_chain *chain = &plan->chains.chains[i];
        plan->has_weights |= chain->is_partial || !curve_is_one(&chain->settings->over_time.weight);
    }
    plan->body_runs = find_runs(&plan->chains, false, memory);
    plan->chain_runs = find_runs(&plan->chains, true, memory);
    find_followers(plan, memory);
    plan->benches = ARENA_NEW(memory, group_bench, plan->groups.count);
    for (uint32_t i = 0; i < plan->groups.count && !memory->failed; i++) {
        make_bench(plan, &plan->groups.items[i], memory, &plan->benches[i]);
    }
    return true;
}

static moment new_moment(const fln_rig *rig, arena *memory)
{
    return (moment){.component = TRANSFORM_IDENTITY,
                    .colliders =
                        arena_reserve(memory, LIMIT_SOLVER_HOST_COLLIDERS, sizeof(fln_collider)),
                    .pose = ARENA_COPY(memory, rig->rest, rig->bone_count)};
}

static void make_state(fln_solver *solver)
{
    arena *memory = &solver->memory;
    const fln_rig *rig = solver->plan.rig;
    const group_list *groups = &solver->plan.groups;
    solver->shown = ARENA_COPY(memory, rig->rest, rig->bone_count);
    solver->guessed = ARENA_COPY(memory, rig->rest, rig->bone_count);
    solver->local = ARENA_COPY(memory, rig->rest, rig->bone_count);
    solver->asked.given.colliders =
        arena_reserve(memory, LIMIT_SOLVER_HOST_COLLIDERS, sizeof(fln_collider));
    solver->seen = new_moment(rig, memory);
    solver->ahead = new_moment(rig, memory);
    solver->stepped = new_moment(rig, memory);

    const size_t motion_size = solver->plan.chains.point_count * sizeof(point_motion);
    size_t size = 0;
    for (uint32_t i = 0; i < groups->count && !memory->failed; i++) {
        const group_plan *group = &groups->items[i];
        solver->plan.benches[i].placement_offset = size;
        size += most_placement_size(group);
    }
    solver->motion = arena_allocate(memory, 1, motion_size + size);
    solver->placements = solver->motion ? (char *)solver->motion + motion_size : NULL;
}

/* Fills in all but the solver's `base`. On failure there is nothing to free. */
static bool build(fln_solver *solver, const fln_rig *rig, const fln_recipe *recipe,
                  fln_error *error)
{
    solver->memory.context = rig->base.context;
    solver->debug_memory.context = rig->base.context;
    solver_plan *plan = &solver->plan;
    *plan = (solver_plan){.rig = rig, .recipe = recipe};
    const bool planned = make_plan(plan, &solver->memory, error);
    if (planned) {
        make_state(solver);
    }
    if (!planned || (solver->memory.failed && !fail_memory(error))) {
        arena_free(&solver->memory);
        plan->recipe = NULL;
        return false;
    }
    object_retain(recipe);
    return true;
}

static void finish(void *self)
{
    fln_solver *solver = self;
    object_release(solver->plan.recipe);
    arena_free(&solver->memory);
    arena_free(&solver->debug_memory);
}

fln_solver *solver_create(const fln_rig *rig, const fln_recipe *recipe, fln_error *error)
{
    fln_solver *solver = object_create(rig->base.context, sizeof *solver, error);
    if (!solver) {
        return NULL;
    }
    solver->base.finish = finish;
    object_hold(solver, rig);
    return object_finish_creating(solver, build(solver, rig, recipe, error), error);
}

const chain_set *solver_chains(const fln_solver *solver)
{
    return &solver->plan.chains;
}

/* The point of `set` that stands for the same thing as one of another set, or FLN_NONE. */
static int32_t same_point(const chain_set *set, const chain_point *point, uint32_t model)
{
    int32_t found = set->bone_points[point->bone];
    if (found != FLN_NONE && point->is_tip) {
        found = set->points[found].heir;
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

static void inherit_chain(fln_solver *heir, const bound_chain *chain, const double origin[3],
                          const fln_solver *old)
{
    const chain_set *old_set = &old->plan.chains;
    for (uint32_t i = chain->first_point; i < chain->first_point + chain->point_count; i++) {
        const int32_t same =
            same_point(old_set, &heir->plan.chains.points[i], chain->settings->model);
        if (same == FLN_NONE) {
            continue;
        }
        const uint32_t group = old->plan.groups.chain_groups[old_set->points[same].chain];
        heir->motion[i] = old->motion[same];
        for (int axis = 0; axis < 3; axis++) {
            const float shift =
                (float)(last_placement(&old->plan, old, group)->origin[axis] - origin[axis]);
            heir->motion[i].position[axis] += shift;
            heir->motion[i].previous[axis] += shift;
        }
    }
}

/* Bones that only the new recipe reads are taken to have been at rest. */
static void inherit(fln_solver *heir, const fln_solver *old)
{
    moment_copy(&old->plan, &old->stepped, &heir->stepped);
    moment_copy(&old->plan, &old->seen, &heir->seen);
    heir->stepped.is_posed = true;
    heir->seen.is_posed = true;
    solver_put_motion_back(old);
    job work;
    job_prepare(&work, heir, &heir->stepped, &heir->stepped.component, heir->shown);
    for (uint32_t i = 0; i < heir->plan.groups.count; i++) {
        const group_plan *group = &heir->plan.groups.items[i];
        placement *placed = last_placement(&heir->plan, heir, i);
        jobs_run_group(&heir->plan, i, RUN_START, &work, 1);
        for (uint32_t chain = 0; chain < group->chain_count; chain++) {
            inherit_chain(heir, group->chains[chain].bound, placed->origin, old);
        }
        jobs_run_group(&heir->plan, i, RUN_SHOW, &work, 1);
        placed->can_sweep = heir->plan.chains.read.count <= old->plan.chains.read.count;
    }
}

bool solver_apply_recipe(fln_solver *solver, const fln_recipe *recipe, fln_error *error)
{
    fln_solver heir = {.base.context = solver->base.context, .clock = solver->clock};
    if (!build(&heir, solver->plan.rig, recipe, error)) {
        return false;
    }
    if (solver->clock.has_started) {
        inherit(&heir, solver);
    }
    finish(solver);
    heir.base = solver->base;
    *solver = heir;
    return true;
}
