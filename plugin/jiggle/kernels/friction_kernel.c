/* Friction: holds back the points of bones that touched a collider at the end of the last step. */
#include "jiggle/kernels/pose_stages.h"
#include "jiggle/kernels/shapes.h"
#include "jiggle/kernels/transfer.h"

/* In slops. The grip fades out between these gaps, so that it never flickers on and off. */
#define FULL_GRIP_GAP 10.0F
#define NO_GRIP_GAP 30.0F
/* Over a point's own. */
#define MOST_HELD_MASS 20.0F

static vframe frame_of(const collider_records *records)
{
    const vvec3 side = vq_vector(records->side);
    const vvec3 up = vq_vector(records->up);
    return (vframe){side, up, v3_cross(side, up), vq_vector(records->centre)};
}

static void hold_on(const layout *lanes, row *points, listed_collider met)
{
    const collider_records now = KERNEL(jiggle_read_collider)(lanes, &lanes->placements, met.index);
    const vfloat friction = now.sizes.z;
    const vmask grips = met.lanes & points->swings & vgreater(friction, vsplat(0));
    if (!vany(grips)) {
        return;
    }
    const collider_records before = KERNEL(jiggle_read_collider)(lanes, &lanes->befores, met.index);
    const vint kinds = vbits(before.sizes.w);
    lane_collider shape = {.kind = (collider_kind)INT_LANE(kinds, 0)};
    KERNEL(jiggle_shape_collider)(&before, &shape);
    const row *parent = points->parent;
    const swept_ball bone = sweep_ball(parent->start, v3_sub(points->start, parent->start),
                                       parent->radius, points->radius);
    const contact found = touch_line(&shape, &bone);
    const vfloat grip = vsaturate((found.depth / points->solver.slop + NO_GRIP_GAP) /
                                  (NO_GRIP_GAP - FULL_GRIP_GAP));
    /* A bone that only starts on the collider is its parent's business. */
    const vfloat hold = friction * grip * vsaturate(4.0F * found.share);

    const vframe from = frame_of(&before);
    const vframe to = frame_of(&now);
    const vvec3 stuck =
        frame_point(&to, frame_transposed(&from, v3_sub(points->start, from.origin)));
    const vvec3 motion = v3_sub(points->goal, stuck);
    const vvec3 sliding = v3_add_scaled(motion, found.normal, -v3_dot(motion, found.normal));
    points->goal = v3_select(grips, v3_add_scaled(points->goal, sliding, -hold), points->goal);
    /* It holds against the pull of the other bones too. */
    const vfloat held_mass = points->mass / vmax(1.0F - hold, vsplat(1 / MOST_HELD_MASS));
    points->solver.mass = vselect(grips, vmax(held_mass, points->solver.mass), points->solver.mass);
}

void KERNEL(jiggle_apply_friction)(layout *lanes)
{
    if (!(lanes->features & FEATURE_FRICTION)) {
        return;
    }
    EACH_ROW (points, lanes) {
        const collider_list *list = &points->bundle->colliders;
        for (uint32_t i = 0; points->kind == ROW_BONE && i < collider_count(lanes, list); i++) {
            hold_on(lanes, points, list->items[i]);
        }
    }
}
