/* Decodes meshopt-compressed buffer views with meshoptimizer; declared in parts.h. */
#include "importer/helper/gltf/parts.h"

#include "base/bounds.h"
#include "importer/helper/gltf/meshopt_additions.h"

#include <meshoptimizer.h>
#include <string.h>

typedef struct compressed_view {
    const unsigned char *data;
    size_t size;
    size_t count;
    size_t stride;
    uint8_t *decoded;
} compressed_view;

static bool decode_attributes(const compressed_view *view)
{
    if (view->size > 0 && view->data[0] == MESHOPT_ATTRIBUTES_V1) {
        return meshopt_decode_attributes_v1(view->decoded, view->count, view->stride, view->data,
                                            view->size);
    }
    return meshopt_decodeVertexBuffer(view->decoded, view->count, view->stride, view->data,
                                      view->size) == 0;
}

/* meshoptimizer would abort on input that fails these tests. */
static bool decompress(const compressed_view *view, const char *mode)
{
    if (strcmp(mode, "ATTRIBUTES") == 0) {
        return view->stride % 4 == 0 && decode_attributes(view);
    }
    if (view->stride != 2 && view->stride != 4) {
        return false;
    }
    if (strcmp(mode, "TRIANGLES") == 0) {
        return view->count % 3 == 0 &&
               meshopt_decodeIndexBuffer(view->decoded, view->count, view->stride, view->data,
                                         view->size) == 0;
    }
    return strcmp(mode, "INDICES") == 0 &&
           meshopt_decodeIndexSequence(view->decoded, view->count, view->stride, view->data,
                                       view->size) == 0;
}

static bool undo_filter(const compressed_view *view, const char *filter)
{
    const bool has_four_parts = view->stride == 4 || view->stride == 8;
    if (strcmp(filter, "OCTAHEDRAL") == 0 && has_four_parts) {
        meshopt_decodeFilterOct(view->decoded, view->count, view->stride);
    } else if (strcmp(filter, "QUATERNION") == 0 && view->stride == 8) {
        meshopt_decodeFilterQuat(view->decoded, view->count, view->stride);
    } else if (strcmp(filter, "EXPONENTIAL") == 0 && view->stride % 4 == 0) {
        meshopt_decodeFilterExp(view->decoded, view->count, view->stride);
    } else if (strcmp(filter, "COLOR") == 0 && has_four_parts) {
        meshopt_undo_color_filter(view->decoded, view->count, view->stride);
    } else {
        return !filter[0] || strcmp(filter, "NONE") == 0;
    }
    return true;
}

bool gltf_decode_meshopt(gltf_document *document, int32_t index, gltf_bytes *bytes,
                         fln_error *error)
{
    const json_t *entry = gltf_meshopt_extension(gltf_item(document, "bufferViews", index));
    const uint64_t count = gltf_size(json_object_get(entry, "count"), GLTF_BAD_SIZE);
    const uint64_t stride = gltf_size(json_object_get(entry, "byteStride"), 0);
    gltf_bytes stored;
    if (!gltf_read_range(document, index, entry, &stored, error)) {
        return false;
    }
    if (stride == 0 || stride > MESHOPT_WIDEST_ELEMENT || count * stride > LIMIT_FILE_BYTES) {
        return fail(error, FLN_ERROR_FORMAT,
                    "the file is damaged: compressed buffer view %d has a bad count or stride",
                    index);
    }
    const compressed_view view = {(const unsigned char *)stored.data, stored.size, count, stride,
                                  arena_reserve(&document->memory, count, stride)};
    if (!view.decoded) {
        return fail_memory(error);
    }
    *bytes = (gltf_bytes){(const char *)view.decoded, count * stride};
    return (decompress(&view, gltf_text(entry, "mode")) &&
            undo_filter(&view, gltf_text(entry, "filter"))) ||
           fail(error, FLN_ERROR_FORMAT,
                "the file is damaged: compressed buffer view %d cannot be decoded; export it again",
                index);
}
