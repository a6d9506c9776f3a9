/* The bones that `flounce rig` adds are known by their names, which survive any other program. */
#pragma once

#include "model/rig.h"

#include <string.h>

#define ADDED_BONE_PREFIX "Flounce_"
#define ADDED_HAIR_SHEET "HairSheet"

static inline bool bone_is_added(const fln_rig *rig, int32_t bone)
{
    return bone != FLN_NONE &&
           strncmp(rig->names[bone], ADDED_BONE_PREFIX, strlen(ADDED_BONE_PREFIX)) == 0;
}

/* Skin stretches between such chains, which single locks of hair do not have. */
static inline bool bone_is_in_added_hair_sheet(const fln_rig *rig, int32_t bone)
{
    static const char start[] = ADDED_BONE_PREFIX ADDED_HAIR_SHEET;
    return strncmp(rig->names[bone], start, strlen(start)) == 0;
}

static inline bool bone_starts_added_chain(const fln_rig *rig, int32_t bone)
{
    return bone_is_added(rig, bone) && !bone_is_added(rig, rig->parents[bone]);
}
