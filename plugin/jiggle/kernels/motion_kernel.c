/* Moves the points' motion between their records and the rows. A character that steps alone leaves
 * it in the rows from step to step, and it goes back only when something else needs either. */
#include "jiggle/kernels/transfer.h"

static void recall(layout *lanes, row *points)
{
    lane_addresses motions;
    find_addresses(&lanes->motions, &points->motions, &motions);
    const vquat last = vload_records(&motions, offsetof(point_motion, position));
    points->position = vq_vector(last);
    if (points->kind == ROW_ROOT && !lanes->has_bounce) {
        return;
    }
    const vquat before = vload_records(&motions, offsetof(point_motion, previous));
    points->previous = vq_vector(before);
    points->goes_on = vgreater(vabs(before.w), vsplat(0));
    points->was_scaled = vless(before.w, vsplat(0));
    lanes->holds_scaled_motion |= vany(points->was_scaled);
    if (lanes->model == MODEL_POSE) {
        points->is_rolled = last.w;
        points->touch = vsaturate(vabs(before.w) - 1.0F);
        points->turn = vload_records(&motions, offsetof(point_motion, turn));
    }
    if (lanes->has_twist) {
        find_addresses(&lanes->motions, &points->soft.twist_records, &motions);
        const vquat twist = vload_records(&motions, 0);
        points->soft.side = vq_vector(twist);
        points->soft.speed = twist.w;
    }
}

static void remember(layout *lanes, const row *points)
{
    lane_addresses targets;
    find_targets(lanes, &lanes->motions, &points->motion_targets, &targets);
    vstore_records(&targets, offsetof(point_motion, position),
                   with_plain_zeros(vq_join(points->position, points->is_rolled)));
    if (points->kind == ROW_ROOT && !lanes->has_bounce) {
        return;
    }
    const vfloat goes_on = vselect(points->goes_on, 1.0F + points->touch, vsplat(0));
    vstore_records(&targets, offsetof(point_motion, previous),
                   with_plain_zeros(
                       vq_join(points->previous, vselect(points->was_scaled, -goes_on, goes_on))));
    if (lanes->model == MODEL_POSE) {
        vstore_records(&targets, offsetof(point_motion, turn), with_plain_zeros(points->turn));
    }
    if (lanes->has_twist) {
        find_targets(lanes, &lanes->motions, &points->soft.twist_targets, &targets);
        vstore_records(&targets, 0,
                       with_plain_zeros(vq_join(points->soft.side, points->soft.speed)));
    }
}

void KERNEL(jiggle_recall)(layout *lanes)
{
    lanes->holds_scaled_motion = false;
    EACH_ROW (points, lanes) {
        if (points->kind != ROW_HEAD) {
            recall(lanes, points);
        }
    }
}

void KERNEL(jiggle_put_back)(layout *lanes)
{
    if (!lanes->holds_motion) {
        return;
    }
    lanes->holds_motion = false;
    EACH_ROW (points, lanes) {
        if (points->kind != ROW_HEAD) {
            remember(lanes, points);
        }
    }
}

static void note_scaled_bones(layout *lanes)
{
    lanes->holds_scaled_motion = false;
    EACH_ROW (points, lanes) {
        if (points->kind == ROW_BONE) {
            points->was_scaled =
                points->goes_on & vnot(vequal(points->parent->own_size, vsplat(1)));
            lanes->holds_scaled_motion |= vany(points->was_scaled);
        }
    }
}

void KERNEL(jiggle_end_run)(layout *lanes)
{
    const kernel_run *run = lanes->run;
    if (run->mode != RUN_START && run->mode != RUN_STEP) {
        return;
    }
    EACH_ROW (points, lanes) {
        if (lanes->model == MODEL_POSE && points->kind == ROW_BONE &&
            vany(points->swings & vnot(points->goes_on))) {
            /* A point that started afresh keeps no speed from being pushed out of a collider. */
            points->previous = v3_select(points->swings & vnot(points->goes_on), points->position,
                                         points->previous);
        }
        /* A point that has no length, or whose input overflowed, starts afresh in the next step. */
        points->goes_on = points->swings & vless(v3_square(points->position), vsplat(1e30F));
        if (run->mode == RUN_START) {
            points->previous = v3_add(points->position, points->bundle->carry.origin);
        }
    }
    if (lanes->follows_scale && lanes->model == MODEL_POSE) {
        note_scaled_bones(lanes);
    }
    lanes->holds_motion = true;
    if (!run->is_owner_alone) {
        KERNEL(jiggle_put_back)(lanes);
    }
}
