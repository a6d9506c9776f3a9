/* Checks a retargeted clip before anything is made of it. */
#pragma once

#include "retarget/plan.h"

/* Fails, naming the bones, if a limb of `result` changes length or comes apart where the source's
 * does not. `unmapped` has the target's limbs as they are found without a bone map. */
bool check_limbs(const retarget_plan *plan, const body_map *unmapped, const fln_clip *result,
                 fln_error *error);
