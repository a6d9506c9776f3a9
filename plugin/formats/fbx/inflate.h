/* Inflates the compressed arrays of binary FBX. */
#pragma once

#include "formats/fbx/tree.h"

/* True only if `stream` is zlib data of exactly `size` bytes with the right checksum. Allocates
 * nothing. */
bool fbx_inflate(fbx_span stream, char *output, size_t size);
