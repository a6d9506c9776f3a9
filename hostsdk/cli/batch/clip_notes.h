/* A batch's notes on all of its clips: which were looped, and which overrides matched none. */
#pragma once

#include "cli/batch/record.h"

/* Adds the overrides of `recipe` that match no clip of the job's record or of its model. */
bool record_add_unmatched_overrides(session *run, const fln_asset *model, const fln_recipe *recipe,
                                    json_t *record);

/* Names the loops of every `stride`th job from `first` on. */
void clip_notes_print_loops(session *run, const plan *batch, size_t first, size_t stride);

/* Warns of the overrides that match no clip of any job, if all jobs have their results. */
void clip_notes_warn_of_overrides(session *run, const plan *batch);
