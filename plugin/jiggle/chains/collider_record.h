/* A collider in the form that the kernels load. */
#pragma once

#include <flounce/collider.h>

typedef enum collider_kind {
    COLLIDER_ROUND, /* a capsule, or a sphere as one without length */
    COLLIDER_HOLLOW,
    COLLIDER_PLANE,
    COLLIDER_BOX
} collider_kind;

typedef struct placed_collider {
    _Alignas(16) float centre[3];
    float radius; /* at the lower end */
    float up[3];
    float half_height;
    float side[3];
    float taper; /* what the radius gains up to the upper end */
    float half_width;
    float half_depth;
    float friction;
    uint32_t kind;
} placed_collider;

placed_collider collider_record(const fln_collider *shape);
