/* Decoding PNG and JPEG files, within limits. */
#pragma once

#include "model/image.h"

/* The pixels come from `memory`. The error gives only the cause: add the name with fail_within. */
bool image_decode(arena *memory, const void *bytes, size_t size, image *decoded, fln_error *error);

/* The media type of an image file of any usual format, from its header; NULL if it is none. */
const char *image_type(const void *file, size_t size);
