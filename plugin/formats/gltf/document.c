#include "formats/gltf/document.h"

#include "base/encoding.h"
#include "formats/common/base64.h"
#include "formats/common/source_files.h"
#include "formats/gltf/json_text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static uint32_t word_at(const char *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* Takes the first chunk of `rest` if it is of that type. */
static bool take_chunk(gltf_bytes *rest, uint32_t type, gltf_bytes *chunk, fln_error *error)
{
    if (rest->size < GLB_CHUNK_HEADER_SIZE || word_at(rest->data + 4) != type) {
        return true;
    }
    *chunk = (gltf_bytes){rest->data + GLB_CHUNK_HEADER_SIZE, word_at(rest->data)};
    if (chunk->size > rest->size - GLB_CHUNK_HEADER_SIZE) {
        return fail(error, FLN_ERROR_FORMAT, "a chunk is cut off; export the file again");
    }
    rest->data = chunk->data + chunk->size;
    rest->size -= GLB_CHUNK_HEADER_SIZE + chunk->size;
    return true;
}

static bool split_chunks(gltf_document *document, fln_error *error)
{
    const source_file *source = document->source;
    if (source->size < GLB_HEADER_SIZE + GLB_CHUNK_HEADER_SIZE) {
        return fail(error, FLN_ERROR_FORMAT, "the file is cut off in its header; copy it again");
    }
    const uint32_t version = word_at(source->bytes + 4);
    const uint32_t length = word_at(source->bytes + 8);
    if (version != 2) {
        return fail(error, FLN_ERROR_UNSUPPORTED,
                    "GLB version %u is unsupported; export it as glTF 2.0", version);
    }
    if (length > source->size) {
        return fail(error, FLN_ERROR_FORMAT,
                    "the file is cut off: it has %zu of its %u bytes; copy or export it again",
                    source->size, length);
    }
    gltf_bytes *rest = &document->other_chunks;
    *rest = (gltf_bytes){source->bytes + GLB_HEADER_SIZE,
                         length < GLB_HEADER_SIZE ? 0 : length - GLB_HEADER_SIZE};
    return take_chunk(rest, GLB_JSON_CHUNK, &document->text, error) &&
           (document->text.data ||
            fail(error, FLN_ERROR_FORMAT, "the file is damaged: it has no JSON chunk")) &&
           take_chunk(rest, GLB_BINARY_CHUNK, &document->binary, error);
}

/* Some exporters write a byte order mark, even in a GLB, or pad with zeros. */
static bool parse(gltf_document *document, fln_error *error)
{
    gltf_bytes *text = &document->text;
    const decoded_text decoded = text_from_bytes(&document->memory, text->data, text->size);
    if (document->memory.failed) {
        return fail_memory(error);
    }
    *text = (gltf_bytes){decoded.bytes + decoded.mark_size, decoded.size - decoded.mark_size};
    while (text->size > 0 && text->data[text->size - 1] == '\0') {
        text->size--;
    }
    document->root = gltf_json_read(document->memory.context, text->data, text->size, error);
    return document->root != NULL;
}

static bool check_version(const gltf_document *document, fln_error *error)
{
    const json_t *asset = json_object_get(document->root, "asset");
    const char *version = json_string_value(json_object_get(asset, "version"));
    if (!version) {
        return fail(error, FLN_ERROR_UNSUPPORTED,
                    "unsupported format: this JSON is not glTF, as it has no asset version");
    }
    if (version[0] != '2') {
        return fail(error, FLN_ERROR_UNSUPPORTED,
                    "glTF version %.20s is unsupported; export it as glTF 2.0", version);
    }
    return true;
}

static bool make_tables(gltf_document *document, fln_error *error)
{
    const size_t node_count = gltf_count(document, "nodes");
    document->buffers = ARENA_NEW(&document->memory, gltf_bytes, gltf_count(document, "buffers"));
    document->decoded =
        ARENA_NEW(&document->memory, gltf_bytes, gltf_count(document, "bufferViews"));
    document->node_bones = ARENA_NEW(&document->memory, int32_t, node_count);
    if (document->memory.failed) {
        return fail_memory(error);
    }
    for (size_t node = 0; node < node_count; node++) {
        document->node_bones[node] = FLN_NONE;
    }
    for (uint32_t bone = 0; bone < document->source->bone_count; bone++) {
        const int32_t node = document->source->bone_nodes[bone];
        if (node >= 0 && (size_t)node < node_count) {
            document->node_bones[node] = (int32_t)bone;
        }
    }
    document->node_count = node_count;
    return true;
}

bool gltf_open(gltf_document *document, const source_file *source, fln_error *error)
{
    *document = (gltf_document){.memory = {.context = source->base.context}, .source = source};
    if (source->format != SOURCE_GLB) {
        document->text = (gltf_bytes){source->bytes, source->size};
    } else if (!split_chunks(document, error)) {
        return false;
    }
    return parse(document, error) && check_version(document, error) && make_tables(document, error);
}

void gltf_close(gltf_document *document)
{
    json_decref(document->root);
    arena_free(&document->memory);
    *document = (gltf_document){0};
}

/* Some exporters write 3 as 3.0. */
uint64_t gltf_size(const json_t *value, uint64_t absent)
{
    if (!value) {
        return absent;
    }
    const double number = json_is_number(value) ? json_number_value(value) : -1;
    const bool whole = number >= 0 && number <= UINT32_MAX && number == (double)(uint64_t)number;
    return whole ? (uint64_t)number : GLTF_BAD_SIZE;
}

int32_t gltf_index(const json_t *value)
{
    const uint64_t index = gltf_size(value, GLTF_BAD_SIZE);
    return index <= INT32_MAX ? (int32_t)index : FLN_NONE;
}

int32_t gltf_link(const json_t *owner, const char *key)
{
    return gltf_index(json_object_get(owner, key));
}

const char *gltf_text(const json_t *owner, const char *key)
{
    const char *text = json_string_value(json_object_get(owner, key));
    return text ? text : "";
}

size_t gltf_count(const gltf_document *document, const char *list)
{
    return json_array_size(json_object_get(document->root, list));
}

json_t *gltf_item(const gltf_document *document, const char *list, int32_t index)
{
    return index < 0 ? NULL : json_array_get(json_object_get(document->root, list), (size_t)index);
}

bool gltf_lists(const json_t *array, const char *name)
{
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *item = json_string_value(json_array_get(array, i));
        if (item && strcmp(item, name) == 0) {
            return true;
        }
    }
    return false;
}

json_t *gltf_extension(const json_t *owner, const char *name)
{
    return json_object_get(json_object_get(owner, "extensions"), name);
}

json_t *gltf_meshopt_extension(const json_t *owner)
{
    json_t *extension = gltf_extension(owner, "KHR_meshopt_compression");
    return extension ? extension : gltf_extension(owner, "EXT_meshopt_compression");
}

bool gltf_buffer_has_data(const gltf_document *document, int32_t index)
{
    return gltf_text(gltf_item(document, "buffers", index), "uri")[0] ||
           (index == 0 && document->binary.data);
}

bool gltf_numbers(const json_t *array, float *values, size_t count)
{
    if (json_array_size(array) != count) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (!json_is_number(json_array_get(array, i))) {
            return false;
        }
    }
    for (size_t i = 0; i < count; i++) {
        values[i] = (float)json_number_value(json_array_get(array, i));
    }
    return true;
}

int32_t gltf_node_bone(const gltf_document *document, int32_t node)
{
    return node >= 0 && (size_t)node < document->node_count ? document->node_bones[node] : FLN_NONE;
}

char *uri_decode(arena *memory, const char *uri)
{
    char *path = arena_string(memory, uri);
    if (!path) {
        return NULL;
    }
    char *end = path;
    for (const char *at = uri; *at; at++) {
        if (at[0] == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
            *end++ = (char)strtol((const char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        } else {
            *end++ = *at;
        }
    }
    *end = '\0';
    return path;
}

bool uri_is_data(const char *uri)
{
    return strncmp(uri, "data:", strlen("data:")) == 0;
}

static bool read_data_uri(arena *memory, const char *uri, gltf_bytes *bytes, fln_error *error)
{
    const char *marker = strstr(uri, ";base64,");
    if (marker) {
        bytes->data = base64_decode(memory, marker + strlen(";base64,"), &bytes->size);
    }
    if (memory->failed) {
        return fail_memory(error);
    }
    return (marker && bytes->data) ||
           fail(error, FLN_ERROR_FORMAT, "a data URI is not valid base64; export the file again");
}

bool gltf_read_uri(gltf_document *document, const char *uri, gltf_bytes *bytes, fln_error *error)
{
    if (uri_is_data(uri)) {
        return read_data_uri(&document->memory, uri, bytes, error);
    }
    const char *path = uri_decode(&document->memory, uri);
    char *contents = NULL;
    const bool read = path ? source_read_outside(document->source, &document->memory, path,
                                                 &contents, &bytes->size, error)
                           : fail_memory(error);
    bytes->data = contents;
    return read;
}

bool gltf_read_buffer(gltf_document *document, int32_t index, gltf_bytes *bytes, fln_error *error)
{
    const json_t *entry = gltf_item(document, "buffers", index);
    if (!entry) {
        return fail(error, FLN_ERROR_FORMAT, "the file is damaged: it has no buffer %d", index);
    }
    if (!document->buffers[index].data) {
        const char *uri = gltf_text(entry, "uri");
        gltf_bytes stored = index == 0 ? document->binary : (gltf_bytes){0};
        if (uri[0] && !gltf_read_uri(document, uri, &stored, error)) {
            return false;
        }
        const uint64_t length = gltf_size(json_object_get(entry, "byteLength"), stored.size);
        if (!stored.data || length > stored.size) {
            return fail(error, FLN_ERROR_FORMAT,
                        "buffer %d%s%.200s is cut off: it has %zu of its %llu bytes", index,
                        uri[0] && !uri_is_data(uri) ? " in " : "", uri_is_data(uri) ? "" : uri,
                        stored.size, (unsigned long long)length);
        }
        document->buffers[index] = (gltf_bytes){stored.data, length};
    }
    *bytes = document->buffers[index];
    return true;
}

bool gltf_read_range(gltf_document *document, int32_t view, const json_t *owner, gltf_bytes *bytes,
                     fln_error *error)
{
    gltf_bytes whole;
    if (!gltf_read_buffer(document, gltf_link(owner, "buffer"), &whole, error)) {
        return false;
    }
    const uint64_t offset = gltf_size(json_object_get(owner, "byteOffset"), 0);
    const uint64_t length = gltf_size(json_object_get(owner, "byteLength"), GLTF_BAD_SIZE);
    if (offset + length > whole.size) {
        return fail(error, FLN_ERROR_FORMAT,
                    "the file is damaged: buffer view %d does not fit in its buffer", view);
    }
    *bytes = (gltf_bytes){whole.data + offset, length};
    return true;
}

bool gltf_read_view(gltf_document *document, int32_t index, gltf_bytes *bytes, fln_error *error)
{
    const json_t *view = gltf_item(document, "bufferViews", index);
    if (!view) {
        return fail(error, FLN_ERROR_FORMAT, "the file is damaged: it has no buffer view %d",
                    index);
    }
    if (!document->decode_view || !gltf_meshopt_extension(view)) {
        return gltf_read_range(document, index, view, bytes, error);
    }
    if (!document->decoded[index].data) {
        if (!document->decode_view(document, index, bytes, error)) {
            return false;
        }
        document->decoded[index] = *bytes;
    }
    *bytes = document->decoded[index];
    return true;
}

bool gltf_read_image(gltf_document *document, int32_t index, gltf_bytes *bytes, fln_error *error)
{
    const json_t *picture = gltf_item(document, "images", index);
    const char *uri = gltf_text(picture, "uri");
    return uri[0] ? gltf_read_uri(document, uri, bytes, error)
                  : gltf_read_view(document, gltf_link(picture, "bufferView"), bytes, error);
}
