/* A VRM player simulates the bones that the file's springs name, and ignores their keys. So a bake
 * removes the springs of baked bones, and keeps them in its record for the next set-up to read. */
#pragma once

#include "formats/gltf/write.h"

/* A node's constraint extension, and the key in its extras that holds it once it is baked. */
#define VRM_CONSTRAINT "VRMC_node_constraint"
#define VRM_CONSTRAINT_SET_ASIDE "flounce_constraint"

/* Puts the springs that a bake took out back into a document. False if memory runs out. */
bool vrm_restore_springs(json_t *root);

/* For a document from gltf_build_asset, given the same clips. Restores the original's springs, and
 * then, unless `keeps_springs`, removes those of bones that are baked in any clip. */
void vrm_update_springs(gltf_builder *builder, const fln_asset *asset, const baked_clip *clips,
                        uint32_t count, bool keeps_springs);
