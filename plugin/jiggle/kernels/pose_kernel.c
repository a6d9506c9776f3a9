/* One run of the `pose` model. */
#include "jiggle/kernels/pins.h"
#include "jiggle/kernels/pose_stages.h"
#include "jiggle/kernels/prop_stages.h"
#include "jiggle/kernels/transfer.h"

static void begin_at_pose(const layout *lanes)
{
    EACH_ROW (points, lanes) {
        points->goal = points->frame.origin;
        points->turn = vq_identity();
        points->is_rolled = vsplat(0);
        points->touch = vsplat(0);
        points->bundle->is_touched = false;
        points->soft.side = v3_zero();
    }
}

static void bring_forks_down(const layout *lanes)
{
    EACH_ROW (points, lanes) {
        if (points->kind == ROW_HEAD && points->bundle->is_branch) {
            COPY_FROM_FORKS(lanes, points, position);
        }
    }
}

static void simulate(layout *lanes)
{
    if (takes_time(lanes)) {
        KERNEL(jiggle_predict)(lanes);
        KERNEL(jiggle_solve_link_lengths)(lanes);
        KERNEL(jiggle_apply_friction)(lanes);
        KERNEL(jiggle_apply_prop_friction)(lanes);
        KERNEL(jiggle_freeze)(lanes);
    } else {
        begin_at_pose(lanes);
    }
    KERNEL(jiggle_widen_broken_limits)(lanes);
    KERNEL(jiggle_follow_the_leader)(lanes);
    KERNEL(jiggle_place_pins)(lanes);
    KERNEL(jiggle_sweep)(lanes);
    KERNEL(jiggle_find_turns)(lanes);
}

bool KERNEL(jiggle_run_pose)(layout *lanes, const kernel_run *run)
{
    KERNEL(jiggle_begin_run)(lanes, run);
    const bool has_collapsed = KERNEL(jiggle_animate)(lanes);
    if (run->mode == RUN_SHOW) {
        bring_forks_down(lanes);
    } else {
        simulate(lanes);
    }
    KERNEL(jiggle_twist_bones)(lanes);
    KERNEL(jiggle_end_run)(lanes);
    if (lanes->exaggerates && run->mode != RUN_RESOLVE) {
        KERNEL(jiggle_put_back)(lanes);
        KERNEL(jiggle_exaggerate)(lanes);
    }
    KERNEL(jiggle_write_bones)(lanes);
    return has_collapsed;
}
