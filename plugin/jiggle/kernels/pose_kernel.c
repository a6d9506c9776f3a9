/* One run of the `pose` model. */
#include "jiggle/kernels/pose_stages.h"
#include "jiggle/kernels/shapes.h"
#include "jiggle/kernels/transfer.h"

#include <math.h>

enum { MOST_SUBSTEPS = 48, MOST_RELIEF_ROUNDS = 4, MOST_LINK_ROUNDS = 24 };

/* Whole seats, where any of their lanes is set. */
static vmask whole_seats(const layout *lanes, vmask some)
{
    const uint32_t bits = vmask_bits(some);
    uint32_t seats = 0;
    for (uint32_t index = 0; index < lanes->seat_count; index++) {
        const uint32_t own = ((1U << lanes->width) - 1) << index * lanes->width;
        seats |= bits & own ? own : 0;
    }
    return vmask_from_bits(seats);
}

/* Shifts both ends of each bone that has asked for it, and returns those bones' lanes. */
static vmask grant_relief(const layout *lanes, vmask active)
{
    vmask granted = vmask_from_bits(0);
    EACH_ROW (points, lanes) {
        if (points->kind == ROW_BONE && points->parent->kind == ROW_BONE) {
            row *parent = points->parent;
            const vmask asks = active & vgreater(v3_square(points->relief), vsplat(0));
            const vvec3 shift = v3_select(asks, points->relief, v3_zero());
            parent->wanted = v3_add(parent->wanted, shift);
            points->wanted = v3_add(points->wanted, shift);
            parent->is_pushed = vselect(asks, vsplat(1), parent->is_pushed);
            granted |= asks;
        }
    }
    return granted;
}

/* A bone that is touched near its start has to turn sharply, and its limits then throw it
 * back. So its parent gives way instead, and the chain settles again. */
static void settle_giving_way(layout *lanes, vmask active)
{
    EACH_ROW (points, lanes) {
        points->wanted = points->position;
        points->relief = v3_zero();
    }
    KERNEL(jiggle_settle)(lanes, active);
    for (int round = 0; round < MOST_RELIEF_ROUNDS; round++) {
        active = whole_seats(lanes, grant_relief(lanes, active));
        if (!vany(active)) {
            return;
        }
        EACH_ROW (points, lanes) {
            points->position = v3_select(active, points->wanted, points->position);
        }
        KERNEL(jiggle_settle)(lanes, active);
    }
}

/* Settling can pull a link back into a collider, so the two alternate. Each round lets a little
 * more depth pass, which ends them without a jump in the result. */
static void clear_contacts(layout *lanes, vmask active)
{
    if (lanes->gives_way) {
        settle_giving_way(lanes, active);
    } else {
        KERNEL(jiggle_settle)(lanes, active);
    }
    for (int round = 0; round < MOST_LINK_ROUNDS && lanes->link_row_count > 0; round++) {
        active = whole_seats(lanes, KERNEL(jiggle_push_links)(lanes, active, 0.5F * (float)round));
        if (!vany(active)) {
            return;
        }
        KERNEL(jiggle_settle)(lanes, active);
    }
}

/* Where a bone that moves `margin` farther than is always safe could have come near a collider. */
static vmask may_pass_through(const layout *lanes, const row *points, vfloat margin)
{
    const met_list *list = &points->bundle->colliders;
    const vvec3 middle = v3_mix(points->parent->goal, points->goal, vsplat(0.5F));
    const vfloat radius =
        0.5F * points->length + vmax(points->parent->radius, points->radius) + margin;
    vmask is_near = vmask_from_bits(0);
    for (uint32_t i = 0; i < met_count(lanes, list); i++) {
        const met_collider met = list->items[i];
        const lane_collider *shape = &lanes->colliders[met.index];
        if (is_solid(shape)) {
            const separation apart = separate_roughly(shape, middle, radius);
            is_near |= met.lanes & vless(v3_square(apart.away), apart.reach * apart.reach);
        }
    }
    return is_near;
}

/* For each lane, the farthest move that matters; negative where none does. A link may be hit
 * where no bone is near. */
static vfloat farthest_moves(const layout *lanes)
{
    const vfloat safe_move = vload_records(&lanes->forces, offsetof(forces, features)).w;
    vfloat farthest = vsplat(-1);
    EACH_ROW (points, lanes) {
        points->move = v3_length(v3_sub(points->goal, points->start));
        if (points->kind != ROW_BONE) {
            continue;
        }
        const vfloat move = vmax(points->move, points->parent->move);
        vmask matters = points->is_live & vgreater(move, vmax(safe_move, farthest));
        if (vany(matters) && lanes->link_row_count == 0) {
            matters &= may_pass_through(lanes, points, move - safe_move);
        }
        farthest = vselect(matters, move, farthest);
    }
    return farthest;
}

/* For each lane, the substeps that keep its character's bones from passing through a collider. */
static vfloat count_substeps(const layout *lanes)
{
    const vfloat moves = farthest_moves(lanes);
    vfloat counts = vsplat(1);
    for (uint32_t index = 0; index < lanes->seat_count; index++) {
        const forces *own = (const forces *)lanes->forces.at[index * lanes->width];
        float farthest = -1;
        for (uint32_t lane = index * lanes->width; lane < (index + 1) * lanes->width; lane++) {
            farthest = FLOAT_LANE(moves, lane) > farthest ? FLOAT_LANE(moves, lane) : farthest;
        }
        const float needed = farthest < 0 ? 1 : own->substeps + farthest * own->substeps_per_metre;
        for (uint32_t column = 0; needed > 1 && column < lanes->width; column++) {
            FLOAT_LANE(counts, index * lanes->width + column) = ceilf(fminf(needed, MOST_SUBSTEPS));
        }
    }
    return counts;
}

/* A point that nothing has pushed keeps to its straight way, and so ends exactly where it would
 * with no colliders. */
static void move_on(const layout *lanes, vfloat share, vfloat counts, vmask active)
{
    EACH_ROW (points, lanes) {
        const vvec3 way = v3_sub(points->goal, points->start);
        const vvec3 free = v3_select(vless(share, vsplat(1)),
                                     v3_add_scaled(points->start, way, share), points->goal);
        const vvec3 pushed = v3_add_scaled(points->position, way, 1.0F / counts);
        const vvec3 moved = v3_select(vgreater(points->is_pushed, vsplat(0)), pushed, free);
        points->position = v3_select(active, moved, points->position);
    }
}

static void sweep(layout *lanes, bool takes_time)
{
    const bool has_colliders = lanes->own_collider_count + lanes->host_collider_count > 0;
    KERNEL(jiggle_load_colliders)(lanes, NULL);
    const vfloat counts = takes_time && has_colliders ? count_substeps(lanes) : vsplat(1);
    EACH_ROW (points, lanes) {
        points->position = points->goal;
        points->is_pushed = vsplat(0);
    }
    if (vall(vequal(counts, vsplat(1)))) {
        clear_contacts(lanes, vmask_all());
        return;
    }
    for (vfloat done = vsplat(1); vany(vless_equal(done, counts)); done += 1.0F) {
        const vmask active = vless_equal(done, counts);
        const vfloat share = done / counts;
        KERNEL(jiggle_load_colliders)(lanes, &share);
        move_on(lanes, share, counts, active);
        clear_contacts(lanes, active);
    }
}

static void begin_at_pose(const layout *lanes)
{
    EACH_ROW (points, lanes) {
        points->goal = points->frame.origin;
        points->turn = vq_identity();
        points->is_rolled = vsplat(0);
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
    const bool takes_time = lanes->run->mode == RUN_STEP || lanes->run->mode == RUN_PEEK;
    if (takes_time) {
        KERNEL(jiggle_integrate)(lanes);
        KERNEL(jiggle_hold_links)(lanes);
        KERNEL(jiggle_rub)(lanes);
    } else {
        begin_at_pose(lanes);
    }
    KERNEL(jiggle_reach_pins)(lanes);
    KERNEL(jiggle_limit_goals)(lanes);
    sweep(lanes, takes_time);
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
    KERNEL(jiggle_write_bones)(lanes);
    KERNEL(jiggle_end_run)(lanes);
    return has_collapsed;
}
