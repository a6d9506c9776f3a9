/* The rigid bodies and joints that a file's author set up, as PMX has them. All is in metres and
 * radians, right-handed, and in component space at rest. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

typedef enum body_shape { BODY_SPHERE, BODY_BOX, BODY_CAPSULE, BODY_SHAPE_COUNT } body_shape;

typedef enum body_motion {
    BODY_KINEMATIC,      /* it follows its bone */
    BODY_DYNAMIC,        /* its bone follows it */
    BODY_DYNAMIC_PINNED, /* its bone turns with it, but keeps its place */
    BODY_MOTION_COUNT
} body_motion;

enum { BODY_GROUP_COUNT = 16 };

typedef struct rigid_body {
    int32_t bone;    /* or FLN_NONE */
    uint32_t shape;  /* a body_shape */
    uint32_t motion; /* a body_motion */
    uint32_t group;  /* below BODY_GROUP_COUNT */
    uint32_t meets;  /* a mask of groups; two bodies collide if each has the other's group */
    /* Sphere: radius. Box: half of each side. Capsule: radius, and the distance between the centres
     * of its ends, along its own Y. None is negative. */
    float size[3];
    float position[3];
    float rotation[4];
    float mass;
    float linear_damping; /* the share of speed that is lost in a second */
    float angular_damping;
    float restitution;
    float friction;
} rigid_body;

/* Limits and springs are along and about the joint's own axes. Where `least` is above `most`, that
 * axis is free. */
typedef struct body_joint {
    uint32_t bodies[2]; /* they differ */
    float position[3];
    float rotation[4];
    float least_move[3];
    float most_move[3];
    float least_turn[3];
    float most_turn[3];
    float move_spring[3]; /* both springs are in the file's own units */
    float turn_spring[3];
} body_joint;

typedef struct rigid_bodies {
    uint32_t body_count;
    uint32_t joint_count;
    const char **names; /* one a body */
    rigid_body *bodies;
    body_joint *joints;
} rigid_bodies;

/* Checks every index and number, and replaces the arrays with copies in `memory`. */
bool rigid_bodies_adopt(rigid_bodies *physics, uint32_t bone_count, arena *memory,
                        fln_error *error);
