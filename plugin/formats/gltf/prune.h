/* Takes keys that a bake has replaced out of a document, so that repeated bakes do not grow it. */
#pragma once

#include "formats/gltf/builder.h"

/* Notes that an animation sampler's accessors may have lost their last user. */
void gltf_retire_sampler(gltf_builder *builder, const json_t *sampler);

/* Removes unused retired accessors and their buffer views. Unknown extensions may hold indices, so
 * an item is removed only if all later items are keys or images, whose users are known. */
void gltf_prune(gltf_builder *builder);
