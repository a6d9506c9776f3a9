/* Works out all that follows from a rig and a recipe. */
#include "jiggle/machine.h"

#include "base/context.h"

#include <math.h>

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

static void make_workspace(solver_plan *plan, const group_plan *group, lane_use style,
                           arena *memory, group_workspace *workspace)
{
    const fln_rig *rig = plan->rig;
    const chain_set *chains = &plan->chains;
    if (group_has_reversed(group)) {
        turned_rig *turned = workspace->turned = reversed_new_rig(rig, chains, memory);
        if (!turned) {
            return;
        }
        reversed_turn_rig(group, rig, chains, turned);
        rig = &turned->rig;
        chains = &turned->set;
    }
    const lane_plan laid =
        KERNEL_PICK(memory->context->isa, jiggle_lay_out)(rig, chains, group, style, memory);
    workspace->lanes = laid.lanes;
    workspace->capacity = laid.capacity;
    memory->failed |= !workspace->lanes;
    workspace->positions = arena_reserve(memory, group->body_count, sizeof *workspace->positions);
    for (uint32_t i = 0; i < workspace->capacity; i++) {
        workspace->placements[i] = arena_reserve(memory, 1, most_placement_size(group));
        workspace->forces[i] = arena_reserve(memory, 1, forces_size(group, group->chain_count));
        workspace->turned_poses[i] =
            workspace->turned ? ARENA_COPY(memory, rig->rest, rig->bone_count) : NULL;
    }
    workspace->placement_offset = plan->placements_size;
    plan->placements_size += most_placement_size(group);
    plan->capacity = workspace->capacity > plan->capacity ? workspace->capacity : plan->capacity;
    plan->has_waves |= group->wave != plan->groups.items->wave;
}

bool plan_make(const fln_rig *rig, const fln_recipe *recipe, lane_use style, arena *memory,
               solver_plan *plan, fln_error *error)
{
    *plan = (solver_plan){.rig = rig, .recipe = recipe};
    if (!chains_bind(rig, recipe, memory, &plan->bound, error)) {
        return false;
    }
    const chain_set *copy = chains_copy(&plan->bound, memory);
    if (!copy) {
        return fail_memory(error);
    }
    plan->chains = *copy;
    if (!groups_plan(rig, &plan->chains, memory, &plan->groups)) {
        return fail_memory(error);
    }
    const float teleport = recipe->settings.simulation.teleport_distance;
    plan->teleport_distance = isnan(teleport) ? 2 * rig->size : teleport > 0 ? teleport : INFINITY;
    plan->capacity = 1;
    for (uint32_t i = 0; i < plan->chains.chain_count; i++) {
        plan->has_weights |= chain_has_weights(&plan->bound, &plan->bound.chains[i]);
    }
    plan->body_runs = find_runs(&plan->chains, false, memory);
    plan->chain_runs = find_runs(&plan->chains, true, memory);
    find_followers(plan, memory);
    plan->workspaces = ARENA_NEW(memory, group_workspace, plan->groups.count);
    for (uint32_t i = 0; i < plan->groups.count && !memory->failed; i++) {
        make_workspace(plan, &plan->groups.items[i], style, memory, &plan->workspaces[i]);
    }
    return !memory->failed || fail_memory(error);
}

static bool has_changed(const group_plan *group)
{
    bool changed = false;
    for (uint32_t i = 0; i < group->chain_count; i++) {
        changed |= group->chains[i].bound->has_changed;
    }
    return changed;
}

void plan_seek(const solver_plan *plan, double time)
{
    if (!plan->chains.has_keys) {
        return;
    }
    chains_seek(&plan->chains, plan->rig, time);
    for (uint32_t i = 0; i < plan->groups.count; i++) {
        group_plan *group = &plan->groups.items[i];
        turned_rig *turned = plan->workspaces[i].turned;
        group_take_sizes(group, plan->rig, &plan->chains);
        if (!has_changed(group)) {
            continue;
        }
        if (turned) {
            reversed_turn_rig(group, plan->rig, &plan->chains, turned);
        }
        KERNEL_PICK(plan->rig->base.context->isa, jiggle_refill)
        (turned ? &turned->rig : plan->rig, turned ? &turned->set : &plan->chains, group,
         plan->workspaces[i].lanes);
    }
}
