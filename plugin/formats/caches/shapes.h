/* Particles as one glTF mesh: a quad or a ball for each. */
#pragma once

#include "formats/gltf/builder.h"
#include "model/effect.h"

/* One particle's copy of the shape. */
typedef struct shape_copy {
    float center[3];
    float size;
    float uv[2];
    float color[3]; /* linear */
} shape_copy;

enum { SHAPES_WITH_UV = 1, SHAPES_WITH_COLOR = 2, SHAPES_WITH_JOINTS = 4 };

/* Adds the mesh and returns its index. With joints, copy n follows joint n. */
int32_t gltf_add_shapes(gltf_builder *builder, const effect_summary *effect,
                        const shape_copy *copies, uint32_t count, uint32_t parts, int32_t material);

/* A white material with the effect's finish. */
int32_t gltf_add_finish(gltf_builder *builder, const effect_summary *effect);
