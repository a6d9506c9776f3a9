/* Analytic two-bone IK that keeps the plane in which the limb is already bent. */
#pragma once

#include "model/transform.h"

typedef struct two_bone_ik {
    vec3 joints[3];
    vec3 goal;
    vec3 bend;        /* the way that the middle joint goes when a straight limb must bend */
    versor swings[2]; /* the result: what to turn each bone by, in the space of the joints */
} two_bone_ik;

void two_bone_ik_solve(two_bone_ik *solver);

/* The farthest that IK takes the limb's end from its start. Near full stretch a knee turns fast
 * for a little reach, so IK never makes a limb quite straight that was not. */
float two_bone_ik_reach(vec3 joints[3]);
