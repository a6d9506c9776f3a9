/* Rigid bodies and joints in Bullet, set up as MikuMikuDance's players do. Lengths are metres, and
 * a frame is a 4 by 4 matrix by columns. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

typedef struct peer_body {
    enum { PEER_SPHERE, PEER_BOX, PEER_CAPSULE } shape;
    const float *size;
    const float *frame;
    float mass; /* 0 if it follows its bone */
    float linear_damping, angular_damping, restitution, friction;
    int group_bit, meets;
} peer_body;

typedef struct peer_joint {
    int bodies[2];
    const float *frame;
    const float *least_move, *most_move, *least_turn, *most_turn, *move_spring, *turn_spring;
} peer_joint;

typedef struct peer_world peer_world;

peer_world *peer_create(void);
void peer_add_body(peer_world *world, const peer_body *body);
void peer_add_joint(peer_world *world, const peer_joint *joint);
/* Takes a sixtieth of a second. Reads the frames of bodies with no mass, and writes the others'. */
void peer_step(peer_world *world, float *frames);

#ifdef __cplusplus
}
#endif
