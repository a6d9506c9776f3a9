/* The nodes and animation of particles' joints. There are too many for a JSON tree, so they are
 * added as runs, after all else. */
#pragma once

#include "formats/caches/paths.h"

typedef struct particle_joint {
    uint32_t id;
    const particle_path *path;
} particle_joint;

typedef struct joint_list {
    uint32_t count;
    particle_joint *items; /* in the order of their paths' keys */
    bool hidden_at_rest;   /* by their parents; otherwise each rests in the middle of its path */
} joint_list;

/* The joints become the document's next nodes. Equal arrays of keys are stored once, which moves
 * the keys. They, `memory` and the joints must last until the document is saved. */
void gltf_add_joints(gltf_builder *builder, arena *memory, int32_t animation,
                     const joint_list *joints, const cache_paths *paths);
