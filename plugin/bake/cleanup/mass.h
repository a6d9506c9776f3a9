/* The size of a correction: how far it moves the skin, weighted by area, plus a price on each
 * joint's own turn and shift. That is the mass matrix of the garment at rest, as a tree of bodies,
 * with more on its diagonal. Each function is linear in the joints. */
#pragma once

#include "bake/cleanup/joints.h"

/* Each array has an entry a joint. */
typedef struct mass_matrix {
    const joint_set *set;
    spatial_frame *links;     /* its frame within its parent's */
    spatial_matrix *inertias; /* of the skin that it carries directly */
    spatial_matrix *inverses; /* of its articulated inertia plus the price */
    float *shift_prices;
} mass_matrix;

bool mass_matrix_create(mass_matrix *mass, const joint_set *set, arena *memory);

/* In the rest, vectors begin at the run's first joint, and `room` is scratch of the same size. */
void mass_times(const mass_matrix *mass, joint_run run, const spatial *motion, spatial *load,
                spatial *room);
void mass_solve(const mass_matrix *mass, joint_run run, const spatial *load, spatial *motion,
                spatial *room);

/* From each joint's own motion to its bone's, and from the loads on bones to those on joints.
 * `links` has an entry for every joint of the set. */
void motion_to_bones(const joint_set *set, joint_run run, const spatial_frame *links,
                     const spatial *motion, spatial *twists);
void loads_to_joints(const joint_set *set, joint_run run, const spatial_frame *links,
                     spatial *loads);
