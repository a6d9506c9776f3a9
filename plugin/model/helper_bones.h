/* Loading inserts a helper bone above a bone that does not inherit its parent's non-uniform scale.
 * The two coincide, and are one bone to the user. Helpers are recognised by their names, which
 * survive a conversion to glTF. */
#pragma once

#include "model/rig.h"

#define HELPER_SUFFIX "_unscale"

bool bone_is_helper(const fln_rig *rig, int32_t bone);
/* Both may give FLN_NONE. */
int32_t bone_helper(const fln_rig *rig, int32_t bone);
int32_t bone_parent_past_helper(const fln_rig *rig, int32_t bone);
