/* Chains whose bones run from the free end to the body. The kernels know only chains that hang from
 * their root, so they get each of these turned round: the same bones in the same order, with the
 * first standing at the far end of the last, which is called the base. */
#pragma once

#include "jiggle/chains/groups.h"

bool group_has_reversed(const group_plan *group);

/* Copies in which a group's reversed chains are turned round. */
typedef struct turned_rig {
    fln_rig rig;
    chain_set set;
} turned_rig;

/* Room for reversed_turn_rig. NULL if memory ran out. */
turned_rig *reversed_new_rig(const fln_rig *rig, const chain_set *set, arena *memory);
void reversed_turn_rig(const group_plan *group, const fln_rig *rig, const chain_set *set,
                       turned_rig *turned);

/* Writes the bones of the group's chains into `turned`, the reversed ones turned round. */
void reversed_turn_pose(const chain_set *set, const group_plan *group, const fln_transform *pose,
                        fln_transform *turned);
/* Turns a kernel's `output` for that pose back. `output` may be `pose`. */
void reversed_turn_back(const chain_set *set, const group_plan *group, const fln_transform *pose,
                        const fln_transform *turned, fln_transform *output);

/* The chain's base, with the last bone's rotation, in the space of its root's parent. */
fln_transform reversed_base(const chain_set *set, const bound_chain *chain,
                            const fln_transform *pose);
/* Moves the chain's root so that its base is at `position`. */
void reversed_hold_base(const chain_set *set, const bound_chain *chain, const float position[3],
                        fln_transform *pose);
