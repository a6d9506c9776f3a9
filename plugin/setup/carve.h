/* Changes the size of a resting collider. */
#pragma once

#include "model/transform.h"

#include <flounce/collider.h>

/* Moves the surface outward, or inward for a negative distance. */
void shape_grow(fln_collider *shape, float distance);

/* A capsule from one point to another. It is a sphere if they are one. */
fln_collider capsule_between(vec3 ends[2], const float radii[2]);

/* Takes from a capsule what lies in a ball, mostly at the nearer end. It both shrinks and gives
 * way, so that its far side stays where it is. */
void capsule_carve(fln_collider *shape, vec3 centre, float radius, float least_radius);
