/* Reading accessors; declared in document.h. */
#include "formats/gltf/document.h"

#include "base/bounds.h"

#include <math.h>
#include <string.h>

/* Where the elements of an accessor, or of one half of its sparse part, are stored. */
typedef struct layout {
    const char *data;
    size_t stride;
    uint32_t count;
    uint32_t width;
    uint32_t component;
    bool normalized;
} layout;

size_t gltf_component_size(uint32_t component)
{
    switch (component) {
    case GLTF_BYTE:
    case GLTF_UNSIGNED_BYTE:
        return 1;
    case GLTF_SHORT:
    case GLTF_UNSIGNED_SHORT:
        return 2;
    case GLTF_UNSIGNED_INT:
    case GLTF_FLOAT:
        return 4;
    default:
        return 0;
    }
}

const char *gltf_type_name(uint32_t width)
{
    static const char *const names[] = {
        [1] = "SCALAR", [2] = "VEC2", [3] = "VEC3", [4] = "VEC4", [16] = "MAT4"};
    return width < COUNT_OF(names) ? names[width] : NULL;
}

static uint32_t width_of(const char *type)
{
    for (uint32_t width = 1; width <= 16; width++) {
        if (gltf_type_name(width) && strcmp(gltf_type_name(width), type) == 0) {
            return width;
        }
    }
    return 0;
}

static bool damaged(int32_t accessor, const char *fault, fln_error *error)
{
    return fail(error, FLN_ERROR_FORMAT, "the file is damaged: accessor %d %s", accessor, fault);
}

#define READ_AS(type, bytes) (*(const type *)memcpy(&(type){0}, bytes, sizeof(type)))

static double component_at(const char *bytes, const layout *stored)
{
    switch (stored->component) {
    case GLTF_BYTE:
        return stored->normalized ? fmax(READ_AS(int8_t, bytes) / 127.0, -1)
                                  : READ_AS(int8_t, bytes);
    case GLTF_UNSIGNED_BYTE:
        return READ_AS(uint8_t, bytes) / (stored->normalized ? 255.0 : 1);
    case GLTF_SHORT:
        return stored->normalized ? fmax(READ_AS(int16_t, bytes) / 32767.0, -1)
                                  : READ_AS(int16_t, bytes);
    case GLTF_UNSIGNED_SHORT:
        return READ_AS(uint16_t, bytes) / (stored->normalized ? 65535.0 : 1);
    case GLTF_UNSIGNED_INT:
        return READ_AS(uint32_t, bytes);
    default:
        return READ_AS(float, bytes);
    }
}

static uint32_t to_integer(double value)
{
    return value >= 0 && value <= UINT32_MAX ? (uint32_t)value : UINT32_MAX;
}

static void copy_element(const layout *stored, size_t from, gltf_values *values, size_t to,
                         bool as_integers)
{
    const char *element = stored->data + from * stored->stride;
    const size_t first = to * stored->width;
    if (stored->component == GLTF_FLOAT && !as_integers) {
        memcpy(values->floats + first, element, stored->width * sizeof(float));
        return;
    }
    const size_t size = gltf_component_size(stored->component);
    for (size_t i = 0; i < stored->width; i++) {
        const double value = component_at(element + i * size, stored);
        if (as_integers) {
            values->integers[first + i] = to_integer(value);
        } else {
            values->floats[first + i] = (float)value;
        }
    }
}

static void copy_elements(const layout *stored, gltf_values *values, bool as_integers)
{
    if (stored->component == GLTF_FLOAT && !as_integers &&
        stored->stride == stored->width * sizeof(float)) {
        memcpy(values->floats, stored->data, stored->count * stored->stride);
        return;
    }
    for (size_t i = 0; i < stored->count; i++) {
        copy_element(stored, i, values, i, as_integers);
    }
}

/* Sets `data` and `stride` from the view and offset that `owner` names. */
static bool locate(gltf_document *document, int32_t accessor, const json_t *owner, layout *stored,
                   fln_error *error)
{
    const int32_t view = gltf_link(owner, "bufferView");
    gltf_bytes bytes;
    if (!gltf_read_view(document, view, &bytes, error)) {
        return false;
    }
    const uint64_t size = gltf_component_size(stored->component) * stored->width;
    const uint64_t offset = gltf_size(json_object_get(owner, "byteOffset"), 0);
    const uint64_t stride =
        gltf_size(json_object_get(gltf_item(document, "bufferViews", view), "byteStride"), 0);
    stored->stride = stride ? stride : size;
    if (size == 0 || stored->stride < size || stored->stride > UINT16_MAX ||
        offset + (stored->count ? (stored->count - 1) * stored->stride + size : 0) > bytes.size) {
        return damaged(accessor, "does not fit in its buffer view", error);
    }
    stored->data = bytes.data + offset;
    return true;
}

static bool apply_sparse(gltf_document *document, int32_t accessor, const json_t *sparse,
                         layout changes, gltf_values *values, bool as_integers, fln_error *error)
{
    const json_t *indices = json_object_get(sparse, "indices");
    changes.count = (uint32_t)gltf_link(sparse, "count");
    layout places = {.count = changes.count,
                     .width = 1,
                     .component = (uint32_t)gltf_link(indices, "componentType")};
    if (!locate(document, accessor, indices, &places, error) ||
        !locate(document, accessor, json_object_get(sparse, "values"), &changes, error)) {
        return false;
    }
    for (size_t i = 0; i < changes.count; i++) {
        const uint32_t place = to_integer(component_at(places.data + i * places.stride, &places));
        if (place >= values->count) {
            return damaged(accessor, "has a sparse index past its end", error);
        }
        copy_element(&changes, i, values, place, as_integers);
    }
    return true;
}

static bool read_values(gltf_document *document, int32_t accessor, gltf_values *values,
                        bool as_integers, fln_error *error)
{
    const json_t *entry = gltf_item(document, "accessors", accessor);
    const uint64_t count = gltf_size(json_object_get(entry, "count"), GLTF_BAD_SIZE);
    layout stored = {.count = (uint32_t)count,
                     .width = width_of(gltf_text(entry, "type")),
                     .component = (uint32_t)gltf_link(entry, "componentType"),
                     .normalized = json_is_true(json_object_get(entry, "normalized"))};
    if (count == GLTF_BAD_SIZE || !stored.width || !gltf_component_size(stored.component)) {
        return damaged(accessor, entry ? "has a bad type or count" : "does not exist", error);
    }
    if (count * stored.width > LIMIT_FILE_BYTES / sizeof(float)) {
        return fail(error, FLN_ERROR_LIMIT, "accessor %d has %u elements, which is past the limit",
                    accessor, stored.count);
    }
    if (json_object_get(entry, "bufferView") &&
        !locate(document, accessor, entry, &stored, error)) {
        return false;
    }
    *values = (gltf_values){.count = stored.count, .width = stored.width};
    values->floats = ARENA_NEW(&document->memory, float, count *stored.width);
    if (!values->floats) {
        return fail_memory(error);
    }
    if (stored.data) {
        copy_elements(&stored, values, as_integers);
    }
    const json_t *sparse = json_object_get(entry, "sparse");
    return !sparse || apply_sparse(document, accessor, sparse, stored, values, as_integers, error);
}

bool gltf_read_floats(gltf_document *document, int32_t accessor, gltf_values *values,
                      fln_error *error)
{
    return read_values(document, accessor, values, false, error);
}

bool gltf_read_integers(gltf_document *document, int32_t accessor, gltf_values *values,
                        fln_error *error)
{
    return read_values(document, accessor, values, true, error);
}
