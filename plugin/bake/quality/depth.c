#include "bake/quality/depth.h"

#include "model/transform.h"

#include <math.h>

enum { MOST_HALVINGS = 24 };

/* fmaxf and fminf are library calls, for the sake of NaNs that cannot occur here. */
static float larger(float a, float b)
{
    return a > b ? a : b;
}

static float smaller(float a, float b)
{
    return a < b ? a : b;
}

static float dot(const float a[3], const float b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

void distance_field_init(distance_field *field, const fln_collider *placed)
{
    const float *given = placed->rotation;
    versor rotation = {given[0], given[1], given[2], given[3]};
    field->shape = *placed;
    glm_quat_mat3(rotation, field->axes);
    const float slope =
        placed->length > 0 ? (placed->end_radius - placed->radius) / placed->length : 0;
    field->taper = slope / sqrtf(larger(1 - slope * slope, 1e-12F));
}

static float capsule_distance(const distance_field *field, const float offset[3])
{
    const fln_collider *shape = &field->shape;
    const float x = dot(offset, field->axes[0]);
    const float y = dot(offset, field->axes[1]) + shape->length / 2;
    const float z = dot(offset, field->axes[2]);
    const float away_squared = x * x + z * z;
    if (shape->length <= 0) {
        return sqrtf(away_squared + y * y) - larger(shape->radius, shape->end_radius);
    }
    const float shift =
        field->taper == 0 ? 0 : field->taper * larger(sqrtf(away_squared), 1e-3F * shape->length);
    const float along = smaller(larger(y + shift, 0), shape->length);
    const float radius = glm_lerp(shape->radius, shape->end_radius, along / shape->length);
    return sqrtf(away_squared + (y - along) * (y - along)) - radius;
}

static float box_distance(const distance_field *field, const float offset[3])
{
    float outside_squared = 0;
    float nearest_face = -INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        const float beyond = fabsf(dot(offset, field->axes[axis])) - field->shape.extent[axis] / 2;
        outside_squared += beyond > 0 ? beyond * beyond : 0;
        nearest_face = larger(nearest_face, beyond);
    }
    return nearest_face > 0 ? sqrtf(outside_squared) : nearest_face;
}

float distance_field_clearance(const distance_field *field, const float centre[3], float radius)
{
    const fln_collider *shape = &field->shape;
    const float offset[3] = {centre[0] - shape->position[0], centre[1] - shape->position[1],
                             centre[2] - shape->position[2]};
    float distance;
    switch (shape->shape) {
    case FLN_SHAPE_SPHERE:
        distance = sqrtf(dot(offset, offset)) - shape->radius;
        break;
    case FLN_SHAPE_CAPSULE:
        distance = capsule_distance(field, offset);
        break;
    case FLN_SHAPE_BOX:
        distance = box_distance(field, offset);
        break;
    default:
        distance = dot(offset, field->axes[1]);
    }
    return (shape->flags & FLN_COLLIDER_INSIDE ? -distance : distance) - radius;
}

static float clearance_along(const distance_field *field, const ball *a, const ball *b, float share)
{
    const float centre[3] = {glm_lerp(a->centre[0], b->centre[0], share),
                             glm_lerp(a->centre[1], b->centre[1], share),
                             glm_lerp(a->centre[2], b->centre[2], share)};
    return distance_field_clearance(field, centre, glm_lerp(a->radius, b->radius, share));
}

/* Clearance along a line is convex, so three evenly spaced values bound it from below. The search
 * narrows in on the least of them until that bound is clear, or near enough. */
static float least_clearance(const distance_field *field, const ball *a, const ball *b,
                             float precision)
{
    float middle = 0.5F;
    float half = 0.5F;
    float low = a->clearance;
    float centre = clearance_along(field, a, b, middle);
    float high = b->clearance;
    for (int halving = 0; halving < MOST_HALVINGS; halving++) {
        const float least = smaller(centre, smaller(low, high));
        const float bound = smaller(least, 2 * centre - larger(low, high));
        if (bound >= 0 || least - bound <= precision) {
            break;
        }
        half /= 2;
        const float left = clearance_along(field, a, b, middle - half);
        if (left < centre) {
            middle -= half;
            high = centre;
            centre = left;
            continue;
        }
        const float right = clearance_along(field, a, b, middle + half);
        if (right < centre) {
            middle += half;
            low = centre;
            centre = right;
        } else {
            low = left;
            high = right;
        }
    }
    return smaller(centre, smaller(low, high));
}

float distance_field_depth(const distance_field *field, const ball *a, const ball *b,
                           float precision)
{
    const bool worst_at_an_end =
        field->shape.shape == FLN_SHAPE_PLANE || field->shape.flags & FLN_COLLIDER_INSIDE;
    return worst_at_an_end ? -smaller(a->clearance, b->clearance)
                           : -least_clearance(field, a, b, precision);
}
