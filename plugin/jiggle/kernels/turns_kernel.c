/* From the bones' directions to their turns in component space. */
#include "jiggle/kernels/pose_stages.h"

/* The shortest arc spins about the bone as the bone nears the reverse of its animated direction.
 * Past the first cosine the roll may therefore lag behind it, and past the second it is held. */
#define ROLL_LAGS_BELOW (-0.5F)
#define ROLL_HOLDS_BELOW (-0.9F)
#define ROLL_PER_STEP 0.05F /* in half radians */

LANE_INLINE vquat on_side_of(vquat q, vquat other)
{
    return vq_scale(q, vsign(vq_dot(q, other)));
}

/* Carries the last turn on to the new direction without rolling, and then rolls it a little toward
 * the shortest arc. */
static vquat roll_gently(row *points, vquat shortest, vfloat cosine, vmask lags)
{
    const vvec3 last_direction = vq_rotate(points->turn, points->aim);
    const vquat onward = shortest_arc(last_direction, points->direction, vsplat(1));
    const vquat carried = vq_normalize(vq_multiply(onward, points->turn));
    const vquat target = on_side_of(shortest, carried);
    const vquat gap = vq_join(v3_sub(vq_vector(target), vq_vector(carried)), target.w - carried.w);
    const vfloat freedom =
        vsaturate((cosine - ROLL_HOLDS_BELOW) / (ROLL_LAGS_BELOW - ROLL_HOLDS_BELOW));
    const vfloat share =
        ROLL_PER_STEP * freedom / vsqrt(vmax(vq_dot(gap, gap), vsplat(TINY_SQUARE)));
    const vquat rolled = vq_normalize(vq_join(
        v3_add_scaled(vq_vector(carried), vq_vector(gap), share), carried.w + gap.w * share));
    const vmask is_rolled = lags & vless(share, vsplat(1));
    points->is_rolled = vselect(is_rolled, vsplat(1), vsplat(0));
    return vq_select(is_rolled, rolled, shortest);
}

void KERNEL(jiggle_find_turns)(layout *lanes)
{
    EACH_ROW (points, lanes) {
        /* The arms of a fork have its turn already. */
        if (points->kind != ROW_BONE || points->parent->kind == ROW_HEAD) {
            continue;
        }
        const vfloat cosine = v3_dot(points->aim, points->direction);
        const vmask aims = points->swings;
        const vmask lags = aims & (vless(cosine, vsplat(ROLL_LAGS_BELOW)) |
                                   vgreater(points->is_rolled, vsplat(0)));
        vquat turn = vq_normalize(shortest_arc(points->aim, points->direction, vsplat(1)));
        points->is_rolled = vsplat(0);
        if (vany(lags)) {
            turn = roll_gently(points, turn, cosine, lags);
        }
        turn = on_side_of(turn, points->turn);
        /* A bone without length turns with its parent. */
        points->turn = vall(aims) ? turn : vq_select(aims, turn, points->parent->turn);
    }
}
