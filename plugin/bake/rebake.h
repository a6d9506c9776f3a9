/* What a bake reads and keeps of a clip that may have been baked before. */
#pragma once

#include "jiggle/chains/chains.h"
#include "model/bake_history.h"

/* A new reference to the clip to simulate: `clip`, with the original keys restored on the bones
 * that `recipe` swings and on those constrained to them, and without the IK that the swing
 * overrides. A bone whose original keys are lost is an error, unless `keeps_lost` is set. */
const fln_clip *rebake_input(const fln_clip *clip, const fln_recipe *recipe, bool keeps_lost,
                             fln_error *error);

/* The tracks to write into `given`: those of `keyed`, except for bones at weight 0 and bones whose
 * original keys are lost; plus the original of each channel that only an earlier bake keyed. */
fln_clip *rebake_changes(const fln_clip *given, const fln_clip *input, const fln_clip *keyed,
                         const chain_set *chains, fln_error *error);

/* `input` with those changes, and with their bones added to its history. */
fln_clip *rebake_result(const fln_clip *input, const fln_clip *changes, fln_error *error);
