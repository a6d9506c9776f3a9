/* The image files that a glTF document holds or links to. */
#pragma once

#include "formats/gltf/builder.h"

/* Whether a file is PNG or JPEG, which glTF takes with no extension. */
bool gltf_is_core_image(const void *file, size_t size);

/* Embeds the images that the builder's base links to, for an output at `path`. A file that is not
 * an image is never embedded. A link that cannot be read is rewritten relative to `path`. */
void gltf_embed_images(gltf_builder *builder, const char *path);
