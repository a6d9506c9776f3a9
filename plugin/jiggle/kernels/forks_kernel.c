/* A fork is one rigid bone with an arm to each child. It takes the turn that fits its arms best,
 * which is shape matching, by one Gauss-Newton step from the turn that it has. */
#include "jiggle/kernels/pose_stages.h"

/* Beside the arms' own inertia: enough to decide a roll about arms that lie on one line. */
#define OPEN_ROLL_WEIGHT 1e-3F

static void fit_forks(const layout *lanes, row *points, vmask relaxes)
{
    const row *all = lanes->rows;
    fork_row *forks = &points->fork;
    const vquat turn = quat_gather(&all->turn, forks->arms->points);
    symmetric inertia = sym_diagonal(vsplat(0));
    vvec3 torque = v3_zero();
    vfloat total = vsplat(0);
    for (const fork_arm *arm = forks->arms; arm < forks->arms + forks->arm_count; arm++) {
        const vvec3 now = vq_rotate(turn, row_gather(&all->aim, arm->points));
        const vvec3 wanted = row_gather(&all->direction, arm->points);
        const vfloat weight = float_gather(&all->solver.fit_weight, arm->points);
        const vmask counts = arm->lanes & vgreater(weight, vsplat(0));
        const vvec3 weighted = v3_scale(now, weight);
        inertia = sym_add(
            inertia, sym_only(counts, sym_sub(sym_diagonal(weight), sym_outer(weighted, now))));
        torque = v3_add(torque, v3_only(counts, v3_scale(v3_cross(now, wanted), weight)));
        total += vselect(counts, weight, vsplat(0));
    }
    /* Arms without length leave the whole turn open. */
    const vfloat scale = vselect(vgreater(total, vsplat(0)), 1.0F / total, vsplat(0));
    const vquat to_above = vq_multiply(points->turn, vq_conjugate(turn));
    const vvec3 pull = v3_scale(vq_vector(to_above), 2 * OPEN_ROLL_WEIGHT * vsign(to_above.w));
    inertia = sym_add(sym_scale(inertia, scale), sym_diagonal(vsplat(OPEN_ROLL_WEIGHT)));
    /* Solved for twice, so that next to nothing of it is left about the other axes. */
    const vvec3 open_pull = v3_scale(sym_solve(inertia, pull), vsplat(OPEN_ROLL_WEIGHT));
    const vvec3 change =
        sym_solve(inertia, v3_add(v3_scale(torque, scale), v3_only(relaxes, open_pull)));
    const vfloat square = v3_square(change);
    const vquat turned = vq_normalize(vq_multiply(vq_join(change, vsplat(2)), turn));
    forks->turn = vq_select(vgreater(square, vsplat(TINY_SQUARE)) & vless(square, vsplat(1e30F)),
                            turned, turn);
}

void KERNEL(jiggle_turn_forks)(layout *lanes, const tier *branches, vmask relaxes)
{
    for (row *const *at = branches->arms; at < branches->bones; at++) {
        const vfloat weight = (*at)->solver.fit_weight * (*at)->length * (*at)->length;
        (*at)->solver.fit_weight = vselect((*at)->swings, weight, vsplat(0));
    }
    const tier *above = branches - 1;
    for (row *const *at = above->arms; at < above->end; at++) {
        if ((*at)->fork.arm_count > 0) {
            fit_forks(lanes, *at, relaxes);
        }
    }
    for (row *const *at = branches->arms; at < branches->bones; at++) {
        (*at)->turn = quat_gather(&lanes->rows->fork.turn, (*at)->bundle->forks);
        (*at)->direction = vq_rotate((*at)->turn, (*at)->aim);
    }
}
