/* Turns a rig's own logic into keys, so that whatever plays or writes a clip needs to know nothing
 * of it. Each function gives a new clip, which shares the keys that it does not change. */
#pragma once

#include "model/clip.h"

/* For a file's own clip. VRM's constraints are solved, as its players do, but for bones that are
 * baked. The logic of a PMX file is not: a file that has both that and clips was written by a bake,
 * with the logic as keys. */
fln_clip *logic_solve_own(const fln_clip *clip, fln_error *error);

/* For a clip made from that of another rig, whose logic is in its keys. A bone that it takes from
 * rest keeps its keys, as does one that is flagged in `held`, which may be NULL. All other logic is
 * solved, and VRM constraints always are. */
fln_clip *logic_solve_retargeted(const fln_clip *clip, const bool *held, fln_error *error);

/* For a clip that was keyed on the rig's controls. `switches` has an entry a constraint: NULL if it
 * is always on, or a track of one float that is 0 while it is off. */
fln_clip *logic_solve_controls(const fln_clip *clip, const fln_track *const *switches,
                               const fln_progress *progress, fln_error *error);

/* `clip` without the turns of an IK that its file's physics overrides, on the bones that are
 * flagged in `swings`. */
fln_clip *logic_yield_to_swing(const fln_clip *clip, const bool *swings, fln_error *error);

/* `swing` has the tracks that a bake puts into `clip`, whose logic is solved. Gives them together
 * with new tracks for the bones whose logic reads a bone that swings. */
fln_clip *logic_follow_swing(const fln_clip *clip, const fln_clip *swing, fln_error *error);

/* Adds those bones to `swings`, which has a flag a bone. False if memory runs out. */
bool logic_flag_followers(const fln_rig *rig, bool *swings);
