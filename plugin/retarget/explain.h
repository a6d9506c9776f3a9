/* Describes a retargeting plan for the user, or why none could be made. */
#pragma once

#include "retarget/plan.h"

/* Whether the plan passes on any of the clip's motion, or the clip has none. */
bool retarget_takes_motion(const retarget_plan *plan, arena *memory);

/* A failure sets the `failed` of `memory` or of `explanation`. */
void retarget_explain(const retarget_plan *plan, arena *memory, buffer *explanation);

bool retarget_fail_to_match(const retarget_plan *plan, uint32_t method, fln_error *error);
