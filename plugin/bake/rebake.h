/* What a bake reads and keeps of a clip that may have been baked before. */
#pragma once

#include "jiggle/chains/chains.h"
#include "model/bake_history.h"

/* A new reference to the clip that a bake with `recipe` plays: `clip`, with its original keys on
 * the bones that are simulated again or follow those, and without the IK that the swing overrides.
 * A bone whose original keys are gone is an error, unless `keeps_lost` is set. */
const fln_clip *rebake_input(const fln_clip *clip, const fln_recipe *recipe, bool keeps_lost,
                             fln_error *error);

/* The tracks that a bake puts into `given`, whose input was `input`. They are those of `keyed`, but
 * for bones at weight 0 and bones whose original keys are gone; and the original of any channel
 * that only an earlier bake keyed. */
fln_clip *rebake_changes(const fln_clip *given, const fln_clip *input, const fln_clip *keyed,
                         const chain_set *chains, fln_error *error);

/* `input` with those changes, and with their bones added to its history. */
fln_clip *rebake_result(const fln_clip *input, const fln_clip *changes, fln_error *error);
