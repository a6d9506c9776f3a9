/* The JSON of a glTF file. Exporters put values in "extras" that jansson cannot hold: NaN,
 * Infinity, integers past 64 bits and strings that are not Unicode. These are kept as they were
 * spelled, and read as empty strings meanwhile. */
#pragma once

#include "base/json.h"

/* FLN_ERROR_FORMAT if the text is not JSON. */
json_t *gltf_json_read(const fln_context *context, const char *text, size_t size, fln_error *error);
/* As json_write. */
void gltf_json_write(buffer *text, const json_t *root, size_t layout);
