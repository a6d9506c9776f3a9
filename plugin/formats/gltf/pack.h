/* Gathers the binary data of a patched document into its first buffer. Only the ranges that buffer
 * views use are taken, since a buffer may name any file. */
#pragma once

#include "formats/gltf/builder.h"

/* Afterwards `builder->added` is the whole first buffer, and the views point into it. With
 * `keeps_links`, the base's later buffers stay where they are if they lie in other files. */
bool gltf_pack_buffers(gltf_builder *builder, bool keeps_links, fln_error *error);
