/* Takes keys that a bake has replaced out of a document, so that repeated bakes do not grow it. */
#pragma once

#include "formats/gltf/builder.h"

/* Notes that an animation sampler's accessors may have lost their last user. */
void gltf_retire_sampler(gltf_builder *builder, const json_t *sampler);

/* Removes those that have, and their buffer views. Extensions may hold indices too, so an item
 * goes only if all after it are known to be keys or images, which can be renumbered. */
void gltf_prune(gltf_builder *builder);
