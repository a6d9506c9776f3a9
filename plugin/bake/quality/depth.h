/* How deep a thick line lies in a collider. The solver works out contacts from closest points;
 * this searches distance fields instead, so that one's mistakes are not the other's. */
#pragma once

#include <flounce/collider.h>

#include <stdbool.h>

typedef struct distance_field {
    fln_collider shape;
    float axes[3][3];
    float taper; /* how far the nearest sphere of a capsule shifts along it, per metre away */
} distance_field;

/* A point with a radius, and its clearance from the collider in question. */
typedef struct ball {
    float centre[3];
    float radius;
    float clearance;
} ball;

void distance_field_init(distance_field *field, const fln_collider *placed);

/* Negative where a ball at `centre` overlaps the collider, or leaves one that holds it in. */
float distance_field_clearance(const distance_field *field, const float centre[3], float radius);

/* The greatest depth of the balls from `a` to `b`, within `precision`; 0 or less if it is clear. */
float distance_field_depth(const distance_field *field, const ball *a, const ball *b,
                           float precision);
