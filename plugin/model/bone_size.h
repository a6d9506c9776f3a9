/* How a bone's scale in component space has changed since the rest pose. Colliders and the radii of
 * chains follow it. */
#pragma once

#include "model/rig.h"

/* A scale within this share of the one at rest has not changed: that much is rounding. */
#define SAME_SIZE 1e-4F

typedef struct bone_size {
    float axes[3]; /* their lengths */
    float volume;
} bone_size;

float bone_volume(const matrix *bone);
bone_size bone_size_of(const matrix *bone);

/* Sets the length of each axis over its length at rest, and returns whether any has changed. An
 * axis that has no length at rest counts as unchanged. */
bool bone_growth(const bone_size *rest, const matrix *bone, float growth[3]);

/* What a radius is multiplied by: the cube root of the ratio of the volumes. */
float bone_thickening(float rest_volume, const matrix *bone);
/* The part of that which comes from the bone's own scale. */
float bone_own_thickening(const fln_transform *rest, const fln_transform *bone);

/* The growth that all three axes share: 1 unless all have grown, or all have shrunk. */
float bone_even_growth(const bone_size *rest, const matrix *bone);

/* The bone's origin and its axes at unit length. Under a mirror these are left-handed. */
void bone_unit_axes(const matrix *bone_matrix, matrix *axes);
