/* The JSON of a glTF file. Exporters put values in "extras" that jansson cannot hold: NaN,
 * Infinity, integers past 64 bits and strings that are not Unicode. These are kept as they were
 * spelled, and read as empty strings meanwhile. */
#pragma once

#include "base/json.h"

/* FLN_ERROR_FORMAT if the text is not JSON. */
json_t *gltf_json_read(const fln_context *context, const char *text, size_t size, fln_error *error);

/* A place in written text where more is to go. */
typedef struct text_gap {
    size_t offset;
    size_t number;
} text_gap;

/* A value that is written as nothing, and leaves a gap with that number. */
json_t *gltf_json_gap(size_t number);
/* As json_write. `gaps` gets a text_gap for each, in order. */
void gltf_json_write_with_gaps(buffer *text, const json_t *root, size_t layout, buffer *gaps);
/* For a document with no gaps. */
void gltf_json_write(buffer *text, const json_t *root, size_t layout);
