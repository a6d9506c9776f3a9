/* A player swings the bones that a VRM's springs name, whatever their keys. So a bake takes the
 * springs off its bones, and keeps them in its record for the next set-up to read. */
#pragma once

#include "formats/gltf/write.h"

/* A node's extension, and where in its extras that waits while the node's own swing is baked. */
#define VRM_CONSTRAINT "VRMC_node_constraint"
#define VRM_CONSTRAINT_SET_ASIDE "flounce_constraint"

/* Puts the springs that a bake took out back into a document. False if memory runs out. */
bool vrm_restore_springs(json_t *root);

/* For a document from gltf_build_asset, given the same clips. Leaves it with all the springs of
 * the original but, unless `keeps_springs`, those of bones that are baked in any clip. */
void vrm_update_springs(gltf_builder *builder, const fln_asset *asset, const baked_clip *clips,
                        uint32_t count, bool keeps_springs);
