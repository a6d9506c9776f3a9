#include "geometry/collider_distance.h"

static float3 turned(const float rotation[4], float3 vector, float sign)
{
    const float3 axis = load3(rotation) * sign;
    const float3 twice = 2 * cross3(axis, vector);
    return vector + twice * rotation[3] + cross3(axis, twice);
}

/* From the sphere on the axis that is level with the point, which a taper makes slightly too far.
 */
static float capsule_distance(const fln_collider *shape, float3 point, float3 *outward)
{
    const float length = shape->shape == FLN_SHAPE_CAPSULE ? shape->length : 0;
    const float share = length > 0 ? fminf(fmaxf(point[1] / length + 0.5F, 0), 1) : 0;
    const float taper = shape->end_radius > 0 ? shape->end_radius - shape->radius : 0;
    point[1] -= (share - 0.5F) * length;
    *outward = unit3(point);
    return length3(point) - shape->radius - taper * share;
}

static float box_distance(const fln_collider *shape, float3 point, float3 *outward)
{
    const float3 half = load3(shape->extent) / 2;
    const float3 beyond = max4(point, -point) - half;
    const int of_two = beyond[1] > beyond[0];
    const int axis = beyond[2] > beyond[of_two] ? 2 : of_two;
    if (beyond[axis] > 0) {
        const float3 offset = point - min4(max4(point, -half), half);
        *outward = unit3(offset);
        return length3(offset);
    }
    *outward = splat4(0);
    (*outward)[axis] = copysignf(1, point[axis]);
    return beyond[axis];
}

float collider_distance(const fln_collider *placed, float3 point, float3 *outward)
{
    const float3 local = turned(placed->rotation, point - load3(placed->position), -1);
    float3 normal = {0, 1, 0};
    float distance = local[1];
    if (placed->shape == FLN_SHAPE_BOX) {
        distance = box_distance(placed, local, &normal);
    } else if (placed->shape != FLN_SHAPE_PLANE) {
        distance = capsule_distance(placed, local, &normal);
    }
    const float sign = placed->flags & FLN_COLLIDER_INSIDE ? -1 : 1;
    *outward = turned(placed->rotation, normal, 1) * sign;
    return distance * sign;
}
