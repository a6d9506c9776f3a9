/* Left and right. */
#pragma once

#include "model/rig.h"

/* The bone of the other side, found by swapping a side mark in its name (L, l, Left, left, LEFT,
 * 左); FLN_NONE if there is none. */
int32_t mirror_bone(const fln_rig *rig, int32_t bone);
