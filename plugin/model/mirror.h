/* Left and right. */
#pragma once

#include "model/rig.h"

/* The bone of the other side, found by swapping a side mark in its name (L, l, Left, left, LEFT,
 * 左); FLN_NONE if there is none. */
int32_t mirror_bone(const fln_rig *rig, int32_t bone);

/* The axis of component space that leads from one side to the other: 0 or 2. */
int mirror_side_axis(const fln_rig *rig, int32_t bone, int32_t twin);
/* Takes a vector along one bone's normalised axes to its reflection along the twin's. It goes by
 * the rest pose, so the two may use any axis convention. */
void mirror_axes(const fln_rig *rig, int32_t bone, int32_t twin, matrix *across);
