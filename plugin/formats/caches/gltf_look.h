/* The colours of particles in glTF, which cannot change them over time. */
#pragma once

#include "formats/caches/shapes.h"

/* Adds the effect's material and returns its index. A few colours become a palette texture, and
 * the copies get their UVs; more stay vertex colours. `parts` gains the one that the mesh needs. */
int32_t gltf_add_look(gltf_builder *builder, const effect_summary *effect, shape_copy *copies,
                      uint32_t count, uint32_t *parts);
