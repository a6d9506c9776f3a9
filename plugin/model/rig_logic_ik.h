/* Inverse kinematics for a rig's own logic. */
#pragma once

#include "model/rig.h"

/* Turns the constraint's links, from where `pose` has them. */
void ik_solve(const fln_rig *rig, const rig_constraint *ik, fln_transform *pose);

/* Where `bone` is in the space of the bone `space`, or in component space for FLN_NONE. */
void bone_position(const fln_rig *rig, const fln_transform *pose, int32_t bone, int32_t space,
                   float position[3]);
