/* A glTF or GLB file, parsed: its JSON, its buffers and its accessors.
 * Messages do not name the file; callers add that with fail_within. */
#pragma once

#include "model/source.h"

#include <jansson.h>

enum {
    GLTF_BYTE = 5120,
    GLTF_UNSIGNED_BYTE = 5121,
    GLTF_SHORT = 5122,
    GLTF_UNSIGNED_SHORT = 5123,
    GLTF_UNSIGNED_INT = 5125,
    GLTF_FLOAT = 5126
};

enum {
    GLB_MAGIC = 0x46546C67,
    GLB_JSON_CHUNK = 0x4E4F534A,
    GLB_BINARY_CHUNK = 0x004E4942,
    GLB_HEADER_SIZE = 12,
    GLB_CHUNK_HEADER_SIZE = 8
};

typedef struct gltf_bytes {
    const char *data;
    size_t size;
} gltf_bytes;

typedef struct gltf_document {
    arena memory;
    const source_file *source;
    json_t *root;
    gltf_bytes text;         /* the JSON as the file has it */
    gltf_bytes binary;       /* a GLB's binary chunk */
    gltf_bytes other_chunks; /* what follows that */
    gltf_bytes *buffers;     /* each is read when it is first needed */
    gltf_bytes *decoded;     /* likewise, for each buffer view that is compressed */
    /* Set by a reader that has meshoptimizer. Writers copy such views as they are. */
    bool (*decode_view)(struct gltf_document *document, int32_t view, gltf_bytes *bytes,
                        fln_error *error);
    int32_t *node_bones; /* the inverse of the source's bone_nodes */
    size_t node_count;
} gltf_document;

static inline bool source_is_gltf(const source_file *source)
{
    return source && (source->format == SOURCE_GLTF || source->format == SOURCE_GLB);
}

/* Close it whether or not this succeeds. `source` must outlive it. */
bool gltf_open(gltf_document *document, const source_file *source, fln_error *error);
void gltf_close(gltf_document *document);

/* A document that is closed when its scope ends. */
#define SCRATCH_GLTF(name) __attribute__((cleanup(gltf_close))) gltf_document name = {0}

/* A JSON value as an index; FLN_NONE if it is absent or cannot be one. */
int32_t gltf_index(const json_t *value);
/* The same for a member of an object. */
int32_t gltf_link(const json_t *owner, const char *key);
/* A count, length or offset. GLTF_BAD_SIZE, which nothing has room for, if it cannot be one. */
uint64_t gltf_size(const json_t *value, uint64_t absent);
#define GLTF_BAD_SIZE (1ULL << 40)
/* A string member of an object, or "". */
const char *gltf_text(const json_t *owner, const char *key);
size_t gltf_count(const gltf_document *document, const char *list);
/* An item of a top-level list such as "nodes", or NULL. */
json_t *gltf_item(const gltf_document *document, const char *list, int32_t index);
/* Whether an array such as extensionsUsed holds that string. */
bool gltf_lists(const json_t *array, const char *name);
/* The extension of that name on any glTF object, or NULL. */
json_t *gltf_extension(const json_t *owner, const char *name);
/* EXT_meshopt_compression or KHR_meshopt_compression on a buffer or a view, or NULL. */
json_t *gltf_meshopt_extension(const json_t *owner);
/* False for a meshopt fallback buffer, which has a length but no bytes. */
bool gltf_buffer_has_data(const gltf_document *document, int32_t index);
/* Copies a JSON array of exactly `count` numbers; otherwise false, with `values` unchanged. */
bool gltf_numbers(const json_t *array, float *values, size_t count);
/* The bone of the source's own rig that a node became, or FLN_NONE. */
int32_t gltf_node_bone(const gltf_document *document, int32_t node);

/* The bytes live as long as the document. A URI is a data URI or a file that the model may read. */
bool gltf_read_uri(gltf_document *document, const char *uri, gltf_bytes *bytes, fln_error *error);
bool gltf_read_buffer(gltf_document *document, int32_t index, gltf_bytes *bytes, fln_error *error);
/* The stored bytes that `owner` names, which is that buffer view or an extension of it. */
bool gltf_read_range(gltf_document *document, int32_t view, const json_t *owner, gltf_bytes *bytes,
                     fln_error *error);
bool gltf_read_view(gltf_document *document, int32_t index, gltf_bytes *bytes, fln_error *error);
bool gltf_read_image(gltf_document *document, int32_t index, gltf_bytes *bytes, fln_error *error);

bool uri_is_data(const char *uri);
/* Undoes percent escapes. */
char *uri_decode(arena *memory, const char *uri);

/* 0 for an unknown component type. */
size_t gltf_component_size(uint32_t component);
/* "SCALAR", "VEC3" and so on; NULL for a width that has no name. */
const char *gltf_type_name(uint32_t width);

/* An accessor's elements, tightly packed in the document's memory, with sparse values applied. */
typedef struct gltf_values {
    uint32_t count;
    uint32_t width; /* components in an element */
    union {
        float *floats;
        uint32_t *integers;
    };
} gltf_values;

/* Widens any component type, and scales normalised integers. */
bool gltf_read_floats(gltf_document *document, int32_t accessor, gltf_values *values,
                      fln_error *error);
/* For indices and joints. */
bool gltf_read_integers(gltf_document *document, int32_t accessor, gltf_values *values,
                        fln_error *error);
