/* Takes the chains along to another moment, as if they had been there all the time. */
#include "jiggle/machine.h"

#include "jiggle/chains/reversed.h"
#include "model/transform.h"

static void root_frame(const chain_set *set, const placement *placed, const group_chain *chain,
                       const fln_transform *pose, matrix *frame)
{
    const bound_chain *bound = chain->bound;
    const fln_transform root = bound->settings->reversed
                                   ? reversed_base(set, bound, pose)
                                   : pose[set->points[bound->first_point].bone];
    matrix local;
    transform_to_matrix(&root, local.columns);
    glm_mat4_mul((vec4 *)placed->frames[chain->anchor_slot].columns, local.columns, frame->columns);
}

static void carry_chain(fln_solver *solver, const group_chain *chain, const placement *before,
                        const placement *placed, const moment *to)
{
    matrix from;
    matrix onto;
    matrix change;
    root_frame(&solver->plan.chains, before, chain, solver->stepped.pose, &from);
    root_frame(&solver->plan.chains, placed, chain, to->pose, &onto);
    frame_change(&from, &onto, &change);
    const float handedness = glm_mat4_det(change.columns) < 0 ? -1 : 1;
    for (uint32_t i = 0; i < chain->bound->point_count; i++) {
        point_motion *motion = &solver->motion[chain->bound->first_point + i];
        const float sine = glm_vec3_norm(motion->turn);
        matrix_point(change.values, motion->position, motion->position);
        matrix_point(change.values, motion->previous, motion->previous);
        matrix_vector(change.values, motion->turn, motion->turn);
        glm_vec3_scale_as(motion->turn, sine * handedness, motion->turn);
        if (chain->bound->twists) {
            point_twist *twists = (point_twist *)(solver->motion + solver->plan.chains.point_count);
            float *side = twists[chain->bound->first_point + i].side;
            matrix_vector(change.values, side, side);
            glm_vec3_normalize(side);
        }
    }
}

void solver_carry(fln_solver *solver, const moment *to)
{
    const solver_plan *plan = &solver->plan;
    solver_put_motion_back(solver);
    plan_seek(plan, solver_time(solver, 0));
    job work;
    job_prepare(&work, solver, to, &to->component, solver->shown);
    for (uint32_t i = 0; i < plan->groups.count; i++) {
        const group_plan *group = &plan->groups.items[i];
        placement *placed = plan->workspaces[i].placements[0];
        scene_place_body(group, to->pose, solver->shown, plan->workspaces[i].positions, placed);
        scene_place_colliders(group, to, &work.component, placed);
        for (uint32_t chain = 0; chain < group->chain_count; chain++) {
            carry_chain(solver, &group->chains[chain], last_placement(plan, solver, i), placed, to);
        }
        /* Later waves hang from the result. */
        jobs_run_group(plan, i, RUN_SHOW, &work, plan->has_waves);
    }
    moment_copy(plan, to, &solver->stepped);
    moment_copy(plan, to, &solver->seen);
    solver->clock.will_teleport = false;
    solver_refresh(solver);
    solver_refresh_props(solver, true);
}
