/* A `weight` above 1. Each bone's turn from its animated direction is made that much larger. The
 * simulated pose is clear of the colliders, so the bones go from there in small parts, each
 * followed by a projection: a chain stops at a collider or slides along it, and never passes
 * through.
 *
 * Only the output changes. The next step goes on from the simulated pose. */
#include "jiggle/kernels/exaggeration.h"
#include "jiggle/kernels/projection.h"

/* Always the same number, so that the result has no jump. */
enum { PARTS = 12 };

LANE_INLINE vmask is_exaggerated(const row *points)
{
    return vgreater(points->exaggerated.weight, vsplat(0));
}

/* Goes by the positions and turns alone, which are all that a run has that only shows a step. */
static void prepare_row(const layout *lanes, row *points)
{
    const vfloat share = further_share(lanes, points);
    points->start = points->position;
    points->exaggerated.plain_turn = points->turn;
    points->touch = vsplat(0);
    if (points->kind == ROW_ROOT) {
        const vvec3 bounce = v3_sub(points->position, points->frame.origin);
        points->position = v3_add_scaled(points->position, bounce, share);
        return;
    }
    const vvec3 bone = v3_sub(points->start, points->parent->start);
    const vfloat posed = v3_length(points->offset);
    const vfloat stretched = vmix(posed, v3_length(bone), 1.0F + share);
    points->length = vselect(vgreater(points->soft.stretch, vsplat(0)),
                             vclamp(stretched, 0.5F * posed, 2.0F * posed), posed);
    points->direction = v3_direction(bone, points->aim);
    points->solver.mass = points->mass;
    points->soft.twist = vclamp(points->soft.twist * (1.0F + share), vsplat(-0.9F), vsplat(0.9F));
    points->exaggerated.part = further_turn(points->turn, share, PARTS);
}

static void turn_by_a_part(layout *lanes)
{
    EACH_ROW (points, lanes) {
        if (points->kind == ROW_HEAD && points->bundle->is_branch) {
            COPY_FROM_FORKS(lanes, points, position);
        }
        points->solver.before = points->position;
        if (points->kind == ROW_BONE) {
            points->direction = vq_rotate(points->exaggerated.part, points->direction);
            points->turn = vq_normalize(vq_multiply(points->exaggerated.part, points->turn));
            points->position = bone_end(points);
        }
    }
    KERNEL(jiggle_restore_lengths)(lanes, vmask_all());
}

void KERNEL(jiggle_exaggerate)(layout *lanes)
{
    const kernel_run *run = lanes->run;
    const kernel_run own = exaggerating_run(run);
    lanes->run = &own;
    EACH_ROW (points, lanes) {
        points->bundle->is_touched = false;
        if (points->kind != ROW_HEAD) {
            prepare_row(lanes, points);
        } else if (points->bundle->is_branch) {
            COPY_FROM_FORKS(lanes, points, start);
        }
    }
    KERNEL(jiggle_load_colliders)(lanes, NULL);
    for (int part = 0; part < PARTS; part++) {
        turn_by_a_part(lanes);
        KERNEL(jiggle_project)(lanes, vmask_all(), vmask_all());
    }
    KERNEL(jiggle_find_turns)(lanes);
    EACH_ROW (points, lanes) {
        if (points->kind != ROW_HEAD) {
            const vmask keeps = is_exaggerated(points);
            points->position = v3_select(keeps, points->position, points->start);
            points->turn = vq_select(keeps, points->turn, points->exaggerated.plain_turn);
        }
    }
    lanes->run = run;
}
