/* Substeps: a step in which a bone could pass through a collider is cut into parts. */
#include "jiggle/kernels/projection.h"
#include "jiggle/kernels/prop_stages.h"
#include "jiggle/kernels/transfer.h"

#include <math.h>

enum { MOST_SUBSTEPS = 48 };

/* In slops. */
#define FULL_TOUCH_DEPTH 10.0F
/* As shares of the way, in a step. The last is absolute, so that `touch` reaches 0. */
#define TOUCH_RISE 0.5F
#define TOUCH_FALL 0.05F
#define LEAST_TOUCH_FALL 0.01F

/* Where a bone that moves `margin` farther than is always safe could have come near a collider. */
static vmask may_pass_through(const layout *lanes, const row *points, vfloat margin)
{
    const collider_list *list = &points->bundle->colliders;
    const vvec3 middle = v3_mix(points->parent->goal, points->goal, vsplat(0.5F));
    const vfloat radius =
        0.5F * points->length + vmax(points->parent->radius, points->radius) + margin;
    vmask is_near = vmask_from_bits(0);
    for (uint32_t i = 0; i < collider_count(lanes, list); i++) {
        const listed_collider listed = list->items[i];
        const lane_collider *shape = &lanes->colliders[listed.index];
        if (is_solid(shape)) {
            const separation apart = separate_roughly(shape, middle, radius);
            is_near |= listed.lanes & vless(v3_square(apart.away), apart.reach * apart.reach);
        }
    }
    return is_near;
}

LANE_INLINE vfloat square_of_way(const row *points)
{
    return v3_square(v3_sub(points->goal, points->start));
}

/* For each lane, the farthest move that matters; negative where none does. A link may be hit
 * where no bone is near. */
static vfloat farthest_moves(const layout *lanes)
{
    const vfloat safe_move = vload_records(&lanes->forces, offsetof(forces, features)).w;
    vfloat farthest = vsplat(-1);
    EACH_ROW (points, lanes) {
        if (points->kind != ROW_BONE) {
            continue;
        }
        const vfloat move = vsqrt(vmax(square_of_way(points), square_of_way(points->parent)));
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
    for (uint32_t index = 0; index < lanes->slot_count; index++) {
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

static void keep_last_positions(const layout *lanes, vmask is_first)
{
    if (lanes->meetings.plan.pair_count > 0) {
        EACH_ROW (points, lanes) {
            points->solver.before = v3_select(is_first, points->start, points->position);
        }
    }
}

/* A point keeps to its straight way, shifted by what the solver has done to it so far. */
static void move_on(layout *lanes, vfloat share, vmask active)
{
    EACH_ROW (points, lanes) {
        const vvec3 free = v3_select(vless(share, vsplat(1)),
                                     v3_mix(points->start, points->goal, share), points->goal);
        points->position =
            v3_select(active, v3_add(free, points->solver.correction), points->position);
    }
    KERNEL(jiggle_restore_lengths)(lanes, active);
}

/* A bone that is squeezed out, or that a collider appears in, moves much faster than anything that
 * pushed it. It keeps no more of that speed than its own and the fastest collider's can explain. */
static void limit_push_speed(const layout *lanes)
{
    const vfloat fastest = vload_records(&lanes->forces, offsetof(forces, fastest_collider)).x;
    EACH_ROW (points, lanes) {
        const vvec3 push = v3_sub(points->position, points->goal);
        const vfloat always = 0.25F * points->length;
        const vmask is_large = vgreater(v3_square(push), always * always);
        if (points->kind == ROW_BONE && vany(is_large)) {
            const vfloat allowed = 2.0F * (vsqrt(square_of_way(points)) + fastest) + always;
            const vfloat excess = 1.0F - allowed / v3_length(push);
            points->previous =
                v3_select(is_large & vgreater(excess, vsplat(0)),
                          v3_add_scaled(points->previous, push, excess), points->previous);
        }
    }
}

/* `touch` follows how hard a strand is pressed: up within a few steps, and down over half a second,
 * so that a contact which comes and goes does not switch the chain between two ways of moving. */
static void update_touch(const layout *lanes)
{
    EACH_BUNDLE (strands, lanes) {
        if (!strands->is_touched && !vany(vgreater(strands->deepest, vsplat(0)))) {
            continue;
        }
        const vfloat pressed = vsaturate(strands->deepest * (1 / FULL_TOUCH_DEPTH));
        for (row *points = first_bone(strands); points; points = points->child) {
            const vfloat gap = pressed - points->touch;
            const vfloat change = vselect(vgreater(gap, vsplat(0)), gap * TOUCH_RISE,
                                          gap * TOUCH_FALL - LEAST_TOUCH_FALL * (1.0F - pressed));
            /* Rounded as it is in a point_motion. */
            points->touch = (1.0F + vmax(points->touch + change, vsplat(0))) - 1.0F;
        }
    }
}

void KERNEL(jiggle_sweep)(layout *lanes)
{
    bool has_work = lanes->own_collider_count + lanes->host_collider_count > 0 || lanes->has_pins ||
                    lanes->has_bone_links || lanes->meetings.plan.pair_count > 0 ||
                    lanes->run->has_props;
    EACH_BUNDLE (strands, lanes) {
        has_work |= strands->is_touched;
    }
    if (!has_work) {
        return;
    }
    KERNEL(jiggle_load_colliders)(lanes, NULL);
    if (!takes_time(lanes)) {
        KERNEL(jiggle_project)(lanes, vmask_all(), vmask_all());
        return;
    }
    const vfloat counts = count_substeps(lanes);
    const vmask is_cut = vgreater(counts, vsplat(1));
    EACH_ROW (points, lanes) {
        points->solver.correction = v3_zero();
    }
    for (vfloat done = vsplat(1); vany(vless_equal(done, counts)); done += 1.0F) {
        const vmask active = vless_equal(done, counts);
        keep_last_positions(lanes, vequal(done, vsplat(1)));
        if (vany(is_cut)) {
            const vfloat share = done / counts;
            KERNEL(jiggle_load_colliders)(lanes, &share);
            move_on(lanes, share, active & is_cut);
        }
        KERNEL(jiggle_find_prop_clearances)(lanes, vequal(done, counts));
        KERNEL(jiggle_project)(lanes, active, vequal(done, counts));
    }
    limit_push_speed(lanes);
    update_touch(lanes);
}
