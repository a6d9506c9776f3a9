/* Turning a builder into a file; declared in builder.h. */
#include "formats/gltf/builder.h"

#include "base/files.h"
#include "base/real_path.h"
#include "formats/common/base64.h"
#include "formats/gltf/images.h"
#include "formats/gltf/json_text.h"
#include "formats/gltf/pack.h"

#include <string.h>

enum { CHUNK_ALIGNMENT = 4 };

bool gltf_is_output(const char *path)
{
    return path_has_extension(path, ".gltf") || path_has_extension(path, ".glb") ||
           path_has_extension(path, ".vrm") || path_has_extension(path, ".vrma");
}

static void set_data_uri(gltf_builder *builder, json_t *entry)
{
    SCRATCH_BUFFER(uri, builder->context);
    buffer_text(&uri, "data:application/octet-stream;base64,");
    base64_encode(&uri, builder->added.data, builder->added.size);
    gltf_set(builder, entry, "uri", uri.failed ? NULL : json_stringn_nocheck(uri.data, uri.size));
}

/* NULL if the document has no binary data. */
static json_t *describe_first_buffer(gltf_builder *builder)
{
    if (builder->added.size == 0) {
        return NULL;
    }
    if (!gltf_added(builder, "buffers", 0)) {
        gltf_add(builder, "buffers", json_object());
    }
    json_t *entry = gltf_added(builder, "buffers", 0);
    json_object_del(entry, "uri");
    gltf_set(builder, entry, "byteLength", json_integer((json_int_t)builder->added.size));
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
        set_data_uri(builder, entry);
    }
    if (!builder->failed) {
        gltf_json_write(file, builder->root, JSON_READABLE);
        buffer_text(file, "\n");
    }
    return check_encoded(builder, file, error);
}

bool gltf_encode(gltf_builder *builder, buffer *file, fln_error *error)
{
    enum { TEXT_START = GLB_HEADER_SIZE + GLB_CHUNK_HEADER_SIZE };
    const bool has_binary = describe_first_buffer(builder) != NULL;
    const size_t likely_text_size = builder->base ? 2 * builder->base->text.size : 0;
    buffer_reserve(file, likely_text_size + builder->added.size);
    buffer_extend(file, TEXT_START);
    if (!builder->failed) {
        gltf_json_write(file, builder->root, JSON_COMPACT);
    }
    buffer_pad(file, CHUNK_ALIGNMENT, ' ');
    const size_t text_size = file->size - TEXT_START;
    if (has_binary) {
        const uint32_t header[] = {(uint32_t)builder->added.size, GLB_BINARY_CHUNK};
        buffer_append(file, header, sizeof header);
        buffer_append(file, builder->added.data, builder->added.size);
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
    const bool keeps_links = builder->base && as_text && is_beside_source(builder, path);
    if (builder->base && !keeps_links) {
        gltf_embed_images(builder, path);
    }
    if (builder->base && !gltf_pack_buffers(builder, keeps_links, error)) {
        return false;
    }
    return as_text ? encode_text(builder, file, error) : gltf_encode(builder, file, error);
}

bool gltf_save(gltf_builder *builder, const char *path, fln_error *error)
{
    SCRATCH_BUFFER(file, builder->context);
    return (encode_for(builder, path, &file, error) || fail_within(error, path)) &&
           file_write(builder->context, path, file.data, file.size, error);
}
