/* Solves a rig's constraints into keys, so that code that plays or writes a clip can ignore them.
 * Each function gives a new clip, which shares the keys that it does not change. */
#pragma once

#include "model/clip.h"

/* For a clip of the rig's own file. VRM constraints are solved, except on baked bones. PMX
 * constraints are not: a file with both those and clips was written by a bake, which keyed them. */
fln_clip *logic_solve_own(const fln_clip *clip, fln_error *error);

/* For a retargeted clip, whose source's constraints are in its keys already. A bone that the clip
 * moves from rest keeps its keys, as does one flagged in `held`, which may be NULL. All other
 * constraints are solved, and VRM's always are. */
fln_clip *logic_solve_retargeted(const fln_clip *clip, const bool *held, fln_error *error);

/* For a clip that was keyed on the rig's controls. `switches` has an entry a constraint: NULL if it
 * is always on, or a track of one float that is 0 while it is off. */
fln_clip *logic_solve_controls(const fln_clip *clip, const fln_track *const *switches,
                               const fln_progress *progress, fln_error *error);

/* `clip` without the IK rotations that the file's physics overrides (CONSTRAINT_UNDER_PHYSICS), on
 * the bones flagged in `swings`. */
fln_clip *logic_yield_to_swing(const fln_clip *clip, const bool *swings, fln_error *error);

/* `swing` has a bake's tracks for `clip`, whose constraints are solved. Returns those tracks, plus
 * new ones for the bones whose constraints read a swinging bone. */
fln_clip *logic_follow_swing(const fln_clip *clip, const fln_clip *swing, fln_error *error);

/* Flags in `swings` the bones whose constraints read a flagged bone. False if memory runs out. */
bool logic_flag_followers(const fln_rig *rig, bool *swings);
