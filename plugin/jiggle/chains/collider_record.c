#include "jiggle/chains/collider_record.h"

#include "model/transform.h"

static collider_kind kind_of(const fln_collider *shape)
{
    if (shape->shape == FLN_SHAPE_PLANE || shape->shape == FLN_SHAPE_BOX) {
        return shape->shape == FLN_SHAPE_PLANE ? COLLIDER_PLANE : COLLIDER_BOX;
    }
    return shape->flags & FLN_COLLIDER_INSIDE ? COLLIDER_HOLLOW : COLLIDER_ROUND;
}

placed_collider collider_record(const fln_collider *shape)
{
    placed_collider record = {.friction = shape->friction, .kind = kind_of(shape)};
    versor rotation;
    glm_vec4_ucopy((float *)shape->rotation, rotation);
    quat_normalize(rotation);
    glm_vec3_copy((float *)shape->position, record.centre);
    quat_rotate(rotation, GLM_YUP, record.up);
    quat_rotate(rotation, GLM_XUP, record.side);
    if (shape->shape == FLN_SHAPE_BOX) {
        record.half_width = shape->extent[0] / 2;
        record.half_height = shape->extent[1] / 2;
        record.half_depth = shape->extent[2] / 2;
    } else if (shape->shape != FLN_SHAPE_PLANE) {
        record.radius = shape->radius;
    }
    if (shape->shape != FLN_SHAPE_CAPSULE) {
        return record;
    }
    const float taper = shape->end_radius > 0 ? shape->end_radius - shape->radius : 0;
    if (fabsf(taper) < shape->length) {
        record.half_height = shape->length / 2;
        record.taper = taper;
    } else {
        /* One end's ball holds the whole capsule. */
        glm_vec3_muladds(record.up, copysignf(shape->length / 2, taper), record.centre);
        record.radius += fmaxf(taper, 0);
    }
    return record;
}
