/* Where a clip's travel goes: to the root bone, to the hips, or nowhere. */
#pragma once

#include "retarget/poser.h"

/* Before planning by name: for any choice but "keep", unpairs the bones above the hips. */
void retarget_unpair_roots(retarget_plan *plan);

/* After planning: for "keep", gives the target's root the travel of the source's. */
void retarget_plan_root(retarget_plan *plan);

/* For "strip": sets the travel turn and shift of the span's corrections. */
bool strip_travel(poser *figure, const key_span *span, fln_error *error);
