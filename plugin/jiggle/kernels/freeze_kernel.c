/* A frozen chain keeps its shape, and goes along with its anchor. Only its goals change, so
 * contacts and pins still act on it, and when it is let go it has the speed at which it was
 * carried. */
#include "jiggle/kernels/pose_stages.h"

/* `position` is free until the lengths are solved, and holds each point's place in the kept shape.
 */
static void freeze_row(row *points)
{
    const bundle *strands = points->bundle;
    vmask is_held = points->goes_on & vgreater(strands->freeze, vsplat(0));
    if (points->kind == ROW_ROOT) {
        is_held &= vgreater(points->soft.bounce_limit, vsplat(0));
        points->position =
            v3_select(is_held, frame_point(&strands->hold, points->start), points->goal);
    } else {
        const vvec3 bone =
            frame_vector(&strands->hold, v3_sub(points->start, points->parent->start));
        points->position = v3_add(points->parent->position, bone);
    }
    points->goal =
        v3_select(is_held, v3_mix(points->goal, points->position, strands->freeze), points->goal);
}

void KERNEL(jiggle_freeze)(layout *lanes)
{
    EACH_BUNDLE (strands, lanes) {
        if (!strands->freezes) {
            continue;
        }
        if (strands->is_branch) {
            COPY_FROM_FORKS(lanes, strands->head, position);
        }
        for (row *points = strands->head->child; points; points = points->child) {
            freeze_row(points);
        }
    }
}
