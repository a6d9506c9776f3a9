/* From the animated bone-local transforms to points in component space. */
#include "jiggle/kernels/pose_stages.h"
#include "jiggle/kernels/transfer.h"

LANE_INLINE void find_hinges(row *points)
{
    const vframe *parent = &points->parent->frame;
    const vvec3 axis = frame_vector(parent, points->hinge.axis);
    /* Made square to the bone, so that the animated direction always lies in the plane. */
    const vvec3 forward = v3_direction(v3_cross(axis, points->aim), v3_across(points->aim));
    const vfloat sine = points->hinge.middle_sine * vsign(frame_determinant(parent));
    points->hinge.normal = v3_cross(points->aim, forward);
    points->hinge.middle =
        v3_add_scaled(v3_scale(points->aim, points->hinge.middle_cosine), forward, sine);
}

LANE_INLINE void animate_row(const layout *lanes, row *points)
{
    const vframe *parent = &points->parent->frame;
    if (lanes->must_load_bones) {
        load_bones(lanes, points);
        points->translation = v3_select(points->is_tip, points->tip, points->translation);
        frame_of_bone(points->rotation, points->scale, &points->local);
    }
    follow_scale(lanes, points);
    const vvec3 offset = frame_vector(parent, points->translation);
    points->frame.origin = v3_add(parent->origin, offset);
    points->is_sheared = points->parent->is_sheared | points->is_uneven | points->scales;
    if (points->child || points->fork.arm_count > 0) {
        frame_below(parent, &points->local, &points->frame);
    }
    if (points->kind == ROW_BONE) {
        points->offset = offset;
        points->length = v3_length(offset);
        points->solver.mass = points->mass;
        points->swings = points->is_live & vgreater(points->length, points->shortest);
        points->aim = v3_select(points->swings, v3_scale(offset, 1.0F / points->length),
                                (vvec3){vsplat(0), vsplat(1), vsplat(0)});
    }
}

bool KERNEL(jiggle_animate)(layout *lanes)
{
    vmask has_collapsed = vmask_from_bits(0);
    EACH_ROW (points, lanes) {
        if (points->kind != ROW_HEAD) {
            animate_row(lanes, points);
        } else {
            hang_head(lanes, points);
        }
        if (points->kind == ROW_BONE) {
            has_collapsed |= vnot(points->swings) & vgreater(points->rest_length, points->shortest);
            if (points->bundle->has_hinges) {
                find_hinges(points);
            }
        }
    }
    return vany(has_collapsed);
}
