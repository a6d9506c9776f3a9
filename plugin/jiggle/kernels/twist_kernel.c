/* A bone's lag about its own axis. Its `side` keeps turning as it did, and a spring draws it toward
 * the twist of the bone above. Angles are sines of half the angle. */
#include "jiggle/kernels/inertia.h"
#include "jiggle/kernels/pose_stages.h"

/* A quarter turn. */
#define MOST_TWIST 0.7071F

LANE_INLINE vvec3 across_direction(vvec3 vector, vvec3 direction, vvec3 fallback)
{
    return v3_direction(v3_add_scaled(vector, direction, -v3_dot(vector, direction)), fallback);
}

/* Where the last step's side is seen from this step's space, if the bone does not turn by itself.
 */
static vvec3 carried_side(const layout *lanes, const row *points)
{
    const bundle *strands = points->bundle;
    vvec3 side = points->soft.side;
    if (lanes->features & FEATURE_CARRY_TURNS) {
        side = v3_add(side, frame_vector(&strands->carry, points->soft.side));
    }
    if (lanes->features & FEATURE_FELT_MOTION) {
        side = v3_add_scaled(side, frame_vector(&strands->felt_turn, points->soft.side),
                             points->forces.felt_turn);
    }
    if (strands->freezes) {
        const vvec3 held = frame_vector(&strands->hold, points->soft.side);
        side = v3_select(vgreater(strands->freeze, vsplat(0)), v3_mix(side, held, strands->freeze),
                         side);
    }
    return side;
}

static void twist_row(const layout *lanes, row *points)
{
    soft_point *soft = &points->soft;
    const vvec3 posed = frame_vector(&points->parent->frame, v3_across(points->translation));
    const vvec3 direction = vq_rotate(points->turn, points->aim);
    const vvec3 untwisted =
        vq_rotate(points->turn, across_direction(posed, points->aim, v3_across(points->aim)));
    const vvec3 last = takes_time(lanes) ? carried_side(lanes, points) : soft->side;
    const vvec3 side = across_direction(last, direction, untwisted);
    const vfloat carried =
        v3_dot(vq_vector(vq_normalize(shortest_arc(untwisted, side, vsplat(1)))), direction);
    const vmask twists = soft->twists & points->swings;
    vfloat twist = carried;
    if (takes_time(lanes)) {
        const vmask goes_on = vgreater(v3_square(soft->side), vsplat(0));
        twist += vselect(goes_on, soft->speed * (1.0F - points->damping), vsplat(0));
        twist = vmix(twist, points->parent->soft.twist, soft->twist_stiffness);
        const vfloat freeze = points->bundle->freeze;
        twist = vselect(vgreater(freeze, vsplat(0)), vmix(twist, carried, freeze), twist);
    }
    twist = vclamp(twist, vsplat(-MOST_TWIST), vsplat(MOST_TWIST));
    soft->twist = vselect(twists, twist, points->parent->soft.twist);
    if (lanes->run->mode != RUN_SHOW) {
        const vquat roll = vq_join(v3_scale(direction, twist), vsqrt(1.0F - twist * twist));
        soft->side = v3_only(twists, vq_rotate(roll, untwisted));
        soft->speed = vselect(twists, twist - carried, vsplat(0));
    }
}

void KERNEL(jiggle_twist_bones)(layout *lanes)
{
    if (!lanes->has_twist) {
        return;
    }
    EACH_ROW (points, lanes) {
        if (points->kind == ROW_BONE && vany(points->soft.twists)) {
            twist_row(lanes, points);
        }
    }
}
