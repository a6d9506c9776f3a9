/* The bones that `flounce rig` adds are known by their names, which survive any other program. */
#pragma once

#include "model/rig.h"

#include <string.h>

#define ADDED_BONE_PREFIX "Flounce_"

static inline bool bone_is_added(const fln_rig *rig, int32_t bone)
{
    return bone != FLN_NONE &&
           strncmp(rig->names[bone], ADDED_BONE_PREFIX, strlen(ADDED_BONE_PREFIX)) == 0;
}

static inline bool bone_starts_added_chain(const fln_rig *rig, int32_t bone)
{
    return bone_is_added(rig, bone) && !bone_is_added(rig, rig->parents[bone]);
}
