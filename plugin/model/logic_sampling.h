/* Plays a clip through some of its rig's constraints and records the bones that they drive. */
#pragma once

#include "model/clip.h"

typedef struct logic_run {
    const fln_clip *clip;
    const bool *solves; /* for each constraint */
    /* The rest may be NULL. */
    const fln_track *const *switches; /* as for logic_solve_controls */
    /* `clip` is already solved, and is to be solved again with these tracks in it. */
    const fln_clip *swing;
    const fln_progress *progress;
} logic_run;

static inline uint32_t constraint_channel(const rig_constraint *constraint)
{
    return constraint->kind == CONSTRAINT_INHERIT_MOVE ? FLN_CHANNEL_TRANSLATION
                                                       : FLN_CHANNEL_ROTATION;
}

/* A clip of only those bones' tracks, with a key at every frame and at every key that was played.
 */
fln_clip *logic_sample(const logic_run *run, fln_error *error);

/* Leaves a linear track whose keys are all equal with only its first. */
void track_shorten_if_constant(fln_track *track);
