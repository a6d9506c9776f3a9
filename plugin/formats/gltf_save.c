/* Turning a builder into a file; declared in gltf_builder.h. */
#include "formats/gltf_builder.h"

#include "base/files.h"
#include "base/json.h"
#include "base/real_path.h"
#include "formats/base64.h"

#include <string.h>

enum { CHUNK_ALIGNMENT = 4 };

bool gltf_is_output(const char *path)
{
    return path_has_extension(path, ".gltf") || path_has_extension(path, ".glb") ||
           path_has_extension(path, ".vrm") || path_has_extension(path, ".vrma");
}

static void set_data_uri(gltf_builder *builder, json_t *owner, const char *type, gltf_bytes bytes)
{
    SCRATCH_BUFFER(uri, builder->context);
    buffer_format(&uri, "data:%s;base64,", type);
    base64_encode(&uri, bytes.data, bytes.size);
    gltf_set(builder, owner, "uri", uri.failed ? NULL : json_stringn_nocheck(uri.data, uri.size));
}

static bool is_outside(const json_t *owner)
{
    const char *uri = gltf_text(owner, "uri");
    return uri[0] && !uri_is_data(uri);
}

/* An image that cannot be read keeps its link. */
static void embed_images(gltf_builder *builder)
{
    for (int32_t i = 0; (size_t)i < gltf_count(builder->base, "images"); i++) {
        json_t *picture = gltf_item(builder->base, "images", i);
        gltf_bytes file;
        fln_error fault = {0};
        if (is_outside(picture) && gltf_read_image(builder->base, i, &file, &fault) && file.size) {
            json_object_del(picture, "uri");
            gltf_set(builder, picture, "bufferView",
                     json_integer(gltf_add_view(builder, file.data, file.size)));
            gltf_set(builder, picture, "mimeType",
                     json_string(gltf_image_type(file.data, file.size)));
        }
        builder->failed |= fault.code == FLN_ERROR_MEMORY;
    }
}

static bool embed_later_buffers(gltf_builder *builder, fln_error *error)
{
    for (int32_t i = 1; (size_t)i < gltf_count(builder->base, "buffers"); i++) {
        json_t *entry = gltf_item(builder->base, "buffers", i);
        gltf_bytes bytes;
        if (is_outside(entry)) {
            if (!gltf_read_buffer(builder->base, i, &bytes, error)) {
                return false;
            }
            set_data_uri(builder, entry, "application/octet-stream", bytes);
        }
    }
    return true;
}

static size_t first_buffer_size(const gltf_builder *builder)
{
    return builder->added_offset + builder->added.size;
}

static void append_first_buffer(const gltf_builder *builder, buffer *bytes)
{
    if (builder->added_offset > 0) {
        buffer_append(bytes, builder->base->buffers[0].data, builder->base->buffers[0].size);
        buffer_pad(bytes, CHUNK_ALIGNMENT, 0);
    }
    buffer_append(bytes, builder->added.data, builder->added.size);
}

/* NULL if the document has no binary data. */
static json_t *describe_first_buffer(gltf_builder *builder)
{
    if (first_buffer_size(builder) == 0) {
        return NULL;
    }
    if (!gltf_added(builder, "buffers", 0)) {
        gltf_add(builder, "buffers", json_object());
    }
    json_t *entry = gltf_added(builder, "buffers", 0);
    json_object_del(entry, "uri");
    gltf_set(builder, entry, "byteLength", json_integer((json_int_t)first_buffer_size(builder)));
    return entry;
}

static bool check_encoded(const gltf_builder *builder, const buffer *file, fln_error *error)
{
    if (builder->failed || builder->added.failed || file->failed) {
        return fail_memory(error);
    }
    return file->size <= UINT32_MAX ||
           fail(error, FLN_ERROR_LIMIT, "it would be past glTF's limit of 4 GiB; write less to it");
}

static bool encode_text(gltf_builder *builder, buffer *file, fln_error *error)
{
    json_t *entry = describe_first_buffer(builder);
    if (entry) {
        SCRATCH_BUFFER(bytes, builder->context);
        append_first_buffer(builder, &bytes);
        builder->failed |= bytes.failed;
        set_data_uri(builder, entry, "application/octet-stream",
                     (gltf_bytes){bytes.data, bytes.size});
    }
    if (!builder->failed) {
        json_write_readable(file, builder->root);
        buffer_text(file, "\n");
    }
    return check_encoded(builder, file, error);
}

bool gltf_encode(gltf_builder *builder, buffer *file, fln_error *error)
{
    enum { TEXT_START = GLB_HEADER_SIZE + GLB_CHUNK_HEADER_SIZE };
    const bool has_binary = describe_first_buffer(builder) != NULL;
    const size_t likely_text_size = builder->base ? 2 * builder->base->text.size : 0;
    buffer_reserve(file, likely_text_size + first_buffer_size(builder));
    buffer_extend(file, TEXT_START);
    if (!builder->failed) {
        json_write_compact(file, builder->root);
    }
    buffer_pad(file, CHUNK_ALIGNMENT, ' ');
    const size_t text_size = file->size - TEXT_START;
    if (has_binary) {
        const uint32_t header[] = {(uint32_t)first_buffer_size(builder), GLB_BINARY_CHUNK};
        buffer_append(file, header, sizeof header);
        append_first_buffer(builder, file);
    }
    if (builder->base) {
        buffer_append(file, builder->base->other_chunks.data, builder->base->other_chunks.size);
    }
    if (!check_encoded(builder, file, error)) {
        return false;
    }
    const uint32_t header[] = {GLB_MAGIC, 2, (uint32_t)file->size, (uint32_t)text_size,
                               GLB_JSON_CHUNK};
    memcpy(file->data, header, sizeof header);
    return true;
}

static bool is_beside_source(gltf_builder *builder, const char *path)
{
    SCRATCH_ARENA(scratch, builder->context);
    const char *given = path_beside(&scratch, path, ".");
    const char *folder = given ? path_resolve(&scratch, given) : NULL;
    const char *own = builder->base->source->folder;
    builder->failed |= scratch.failed;
    return folder && own && strcmp(folder, own) == 0;
}

static bool encode_for(gltf_builder *builder, const char *path, buffer *file, fln_error *error)
{
    const bool as_text = path_has_extension(path, ".gltf");
    if (builder->base && !(as_text && is_beside_source(builder, path))) {
        embed_images(builder);
        if (!embed_later_buffers(builder, error)) {
            return false;
        }
    }
    return as_text ? encode_text(builder, file, error) : gltf_encode(builder, file, error);
}

bool gltf_save(gltf_builder *builder, const char *path, fln_error *error)
{
    SCRATCH_BUFFER(file, builder->context);
    return (encode_for(builder, path, &file, error) || fail_within(error, path)) &&
           file_write(builder->context, path, file.data, file.size, error);
}
