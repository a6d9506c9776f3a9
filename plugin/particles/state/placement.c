#include "particles/state/placement.h"

#include "model/transform.h"

#include <math.h>

placement placement_from_matrix(const float values[16])
{
    fln_transform parts;
    transform_from_matrix(values, &parts);
    const float scale = (fabsf(parts.scale[0]) + parts.scale[1] + parts.scale[2]) / 3;
    placement place = {.mirror = parts.scale[0] < 0 ? -1 : 1, .scale = fmaxf(scale, 1e-12F)};
    memcpy(place.origin, parts.translation, sizeof place.origin);
    memcpy(place.rotation, parts.rotation, sizeof place.rotation);
    return place;
}

placement placement_compose(const placement *outer, const placement *inner)
{
    const vvec3 origin = placed_point(outer, v3_splat(inner->origin));
    const vquat rotation = placed_rotation(outer, quat_lanes(inner->rotation));
    return (placement){{origin.x, origin.y, origin.z},
                       {rotation.x, rotation.y, rotation.z, rotation.w},
                       outer->mirror * inner->mirror,
                       outer->scale * inner->scale};
}

placement placement_inverse(const placement *place)
{
    const float *turn = place->rotation;
    placement inverse = {
        .rotation = {-turn[0], -turn[1] * place->mirror, -turn[2] * place->mirror, turn[3]},
        .mirror = place->mirror,
        .scale = 1 / place->scale};
    v3_store(inverse.origin, 1, v3_scale(placed_vector(&inverse, v3_splat(place->origin)), -1));
    return inverse;
}
