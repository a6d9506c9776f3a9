/* Writes clips as glTF animations. */
#pragma once

#include "formats/gltf_builder.h"
#include "model/asset.h"

/* Where a rig's tracks go. Each array has one entry a bone. */
typedef struct gltf_targets {
    const int32_t *nodes;
    const int32_t *morph_nodes; /* the node whose mesh has the morph targets */
} gltf_targets;

/* Adds an animation that starts at 0, and returns its index. */
int32_t gltf_add_clip(gltf_builder *builder, const gltf_targets *targets, const fln_clip *clip);

/* Puts the clip's tracks into an animation of the builder's base, on that animation's timeline.
 * Its other channels keep their places and their data. */
void gltf_patch_clip(gltf_builder *builder, const gltf_targets *targets, int32_t animation,
                     double start, const fln_clip *clip);
