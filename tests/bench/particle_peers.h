/* Particles as they are usually written: an array of structs, stepped one at a time. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct vector {
    float x, y, z;
} vector;

typedef struct quaternion {
    float x, y, z, w;
} quaternion;

/* A piece of confetti with the default settings. What never changes is worked out once. */
typedef struct piece {
    vector position;
    vector velocity;
    quaternion rotation;
    float pitch;
    float roll;
    float drag;
    float wind_share;
    float tumble;
    float swirl;
    uint32_t phase;
    uint32_t phase_step;
} piece;

/* Gives the piece the traits that Flounce gives the one with this id, at seed 0. */
void piece_set_traits(piece *paper, uint32_t id);
void pieces_step(piece *pieces, size_t count, vector gravity, vector wind);

/* Carries points through a step by the midpoint rule, in the curl of three of stb's Perlin noises
 * by central differences. It is about as fast a flow as Flounce's default curl. */
void points_drift(vector *points, size_t count);
