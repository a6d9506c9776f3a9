/* Plays named motion on a rig: its channels bind by name, and it runs through the rig's logic. */
#pragma once

#include "model/asset.h"

/* What a channel can name. `morphs` may be empty, and then `meshes` is not read. */
typedef struct motion_target {
    const fln_rig *rig;
    const morph_table *morphs;
    uint32_t mesh_count;
    const fln_mesh *meshes;
} motion_target;

/* For each channel, the bone or morph that it names, or FLN_NONE. An IK switch names the bone that
 * is the IK's goal. NULL if memory runs out. */
const int32_t *named_motion_bind(const named_motion *motion, const motion_target *target,
                                 arena *memory);

/* Whether a key of a bone or morph channel is away from rest. */
bool named_channel_acts(const named_motion *motion, const named_channel *channel);

/* A clip with a key at every frame. `bound` is from named_motion_bind. */
fln_clip *named_motion_clip(const named_motion *motion, const motion_target *target,
                            const int32_t *bound, const char *name, const fln_progress *progress,
                            fln_error *error);
