/* Inflates the compressed arrays of binary FBX. */
#pragma once

#include "formats/fbx/tree.h"

/* NULL unless `stream` is zlib data of exactly `size` bytes, or if `memory` failed. */
char *fbx_inflate(arena *memory, fbx_span stream, size_t size);
