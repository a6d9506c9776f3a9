/* A collision shape that a host passes in for one frame. */
#ifndef FLOUNCE_COLLIDER_H
#define FLOUNCE_COLLIDER_H

#include "core.h"

enum {
    FLN_SHAPE_SPHERE = 0,
    FLN_SHAPE_CAPSULE = 1, /* centred on its position, along its local Y */
    FLN_SHAPE_PLANE = 2,   /* its local Y is the normal */
    FLN_SHAPE_BOX = 3
};

enum { FLN_COLLIDER_INSIDE = 1 }; /* keeps things in a sphere or capsule, not out */

typedef struct fln_collider {
    uint32_t size;
    uint32_t shape;
    uint32_t flags;
    float position[3];
    float rotation[4];
    float radius;     /* of a sphere, or of a capsule's -Y end */
    float end_radius; /* of a capsule's +Y end; 0: the same */
    float length;     /* of a capsule, without its caps */
    float extent[3];  /* a box's full size */
    float friction;   /* 0 slides, 1 sticks */
} fln_collider;

#endif
