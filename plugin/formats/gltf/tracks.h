/* Writes clips as glTF animations. */
#pragma once

#include "formats/gltf/builder.h"
#include "model/asset.h"

/* Where a rig's tracks go. Each array has one entry a bone. */
typedef struct gltf_targets {
    const int32_t *nodes;
    const int32_t *morph_nodes; /* the node whose mesh has the morph targets */
} gltf_targets;

/* Writes an animation that starts at 0, in place of the one with that index or as the next. */
void gltf_write_clip(gltf_builder *builder, const gltf_targets *targets, int32_t animation,
                     const fln_clip *clip);

typedef struct gltf_patch {
    int32_t animation;
    double start;            /* where the clip's time 0 lies on the animation's timeline */
    const fln_clip *whole;   /* what the animation is to become */
    const fln_clip *changes; /* the tracks of `whole` that the animation lacks */
    json_t *record;          /* of its bakes, to be brought up to date */
} gltf_patch;

/* The animation's other channels keep their places and their data. */
void gltf_patch_clip(gltf_builder *builder, const gltf_targets *targets, const gltf_patch *patch);
