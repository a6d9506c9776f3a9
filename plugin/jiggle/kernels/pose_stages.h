/* The stages of the `pose` model, in the order in which they run. docs/solver.md explains them. */
#pragma once

#include "jiggle/kernels/layout.h"

/* The animated frames, offsets and hinges. True if a bone has lost its length. */
bool KERNEL(jiggle_animate)(layout *lanes);

/* These predict each point's `goal`. */
void KERNEL(jiggle_predict)(layout *lanes);
void KERNEL(jiggle_solve_link_lengths)(layout *lanes);
void KERNEL(jiggle_apply_friction)(layout *lanes);
void KERNEL(jiggle_freeze)(layout *lanes);

/* Sets the limits' cosines for this step. */
void KERNEL(jiggle_widen_broken_limits)(layout *lanes);

/* Parents first, turns each bone toward its `goal` within its limits and gives it its length. The
 * result is the new `goal`, and the `position`. */
void KERNEL(jiggle_follow_the_leader)(layout *lanes);
/* The same from each `position`, with no limits. Only the `active` lanes change. */
void KERNEL(jiggle_restore_lengths)(layout *lanes, vmask active);

/* Takes the points from their `start` to their `goal` among the moving colliders. */
void KERNEL(jiggle_sweep)(layout *lanes);

/* Finds each bone's `turn` from its `direction`. */
void KERNEL(jiggle_find_turns)(layout *lanes);
void KERNEL(jiggle_twist_bones)(layout *lanes);
/* Swings the bones farther than the simulation has, whose motion must be in its records by now. */
void KERNEL(jiggle_exaggerate)(layout *lanes);
void KERNEL(jiggle_write_bones)(layout *lanes);

/* Turns the forks above a tier so that their arms best fit the arms' `direction`, each with its
 * `fit_weight`, and sets the arms' `turn` and `direction` from that. In the lanes of `relaxes`,
 * a roll that the arms leave open goes toward that of the bone above. */
void KERNEL(jiggle_turn_forks)(layout *lanes, const tier *branches, vmask relaxes);

LANE_INLINE bool takes_time(const layout *lanes)
{
    return lanes->run->mode == RUN_STEP || lanes->run->mode == RUN_PEEK;
}

/* Where the bone's end is, from its start and its `direction`. */
LANE_INLINE vvec3 bone_end(const row *points)
{
    return v3_add(
        points->parent->position,
        v3_select(points->swings, v3_scale(points->direction, points->length), points->offset));
}
