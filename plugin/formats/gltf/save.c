/* Turning a builder into a file; declared in builder.h. */
#include "formats/gltf/builder.h"

#include "base/files.h"
#include "base/real_path.h"
#include "formats/common/base64.h"
#include "formats/gltf/images.h"
#include "formats/gltf/json_text.h"
#include "formats/gltf/pack.h"

#include <string.h>

enum { CHUNK_ALIGNMENT = 4, URI_PIECE_BYTES = 3 * 4096 };

bool gltf_is_output(const char *path)
{
    return path_has_extension(path, ".gltf") || path_has_extension(path, ".glb") ||
           path_has_extension(path, ".vrm") || path_has_extension(path, ".vrma");
}

/* Where a document goes: to a file, or else to memory. */
typedef struct sink {
    output_file *file;
    buffer *memory;
    uint64_t size;
} sink;

static void put(sink *out, const void *bytes, size_t size)
{
    if (size > 0 && out->file) {
        output_write(out->file, bytes, size);
    } else if (size > 0) {
        buffer_append(out->memory, bytes, size);
    }
    out->size += size;
}

static size_t binary_size(const gltf_builder *builder)
{
    return builder->added.size + builder->borrowed.size;
}

static size_t likely_text_size(const gltf_builder *builder)
{
    return builder->base ? 2 * builder->base->text.size : 0;
}

static void write_uri_piece(const void *user, size_t piece, buffer *text)
{
    const gltf_builder *builder = user;
    const size_t added = builder->added.size;
    char bytes[URI_PIECE_BYTES];
    size_t count = 0;
    size_t at = piece * sizeof bytes;
    for (; count < sizeof bytes && at < binary_size(builder); at++) {
        bytes[count++] =
            *(at < added ? &builder->added.data[at] : &builder->borrowed.data[at - added]);
    }
    buffer_text(text, piece == 0 ? "\"data:application/octet-stream;base64," : "");
    base64_encode(text, bytes, count);
    buffer_text(text, at == binary_size(builder) ? "\"" : "");
}

static void describe_first_buffer(gltf_builder *builder, bool has_uri)
{
    if (builder->borrowed.size > 0) {
        json_t *view = gltf_added(builder, "bufferViews", builder->borrowed_view);
        gltf_set(builder, view, "byteOffset", json_integer((json_int_t)builder->added.size));
        gltf_set(builder, view, "byteLength", json_integer((json_int_t)builder->borrowed.size));
    }
    if (binary_size(builder) == 0) {
        return;
    }
    if (!gltf_added(builder, "buffers", 0)) {
        gltf_add(builder, "buffers", json_object());
    }
    json_t *entry = gltf_added(builder, "buffers", 0);
    json_object_del(entry, "uri");
    gltf_set(builder, entry, "byteLength", json_integer((json_int_t)binary_size(builder)));
    if (has_uri) {
        const size_t pieces = (binary_size(builder) + URI_PIECE_BYTES - 1) / URI_PIECE_BYTES;
        gltf_set(builder, entry, "uri",
                 gltf_add_run(builder, (gltf_run){builder, pieces, write_uri_piece}));
    }
}

static void put_run(gltf_builder *builder, const gltf_run *run, sink *out)
{
    SCRATCH_BUFFER(text, builder->context);
    for (size_t piece = 0; piece < run->count && !text.failed; piece++) {
        text.size = 0;
        run->write(run->user, piece, &text);
        put(out, text.data, text.size);
    }
    builder->failed |= text.failed;
}

static void put_json(gltf_builder *builder, size_t layout, sink *out)
{
    SCRATCH_BUFFER(text, builder->context);
    SCRATCH_BUFFER(gaps, builder->context);
    if (!builder->failed && !builder->added.failed) {
        buffer_reserve(&text, likely_text_size(builder));
        gltf_json_write_with_gaps(&text, builder->root, layout, &gaps);
    }
    builder->failed |= builder->added.failed || text.failed || gaps.failed;
    size_t done = 0;
    for (size_t i = 0; !builder->failed && i < gaps.size / sizeof(text_gap); i++) {
        const text_gap gap = ((const text_gap *)gaps.data)[i];
        put(out, text.data + done, gap.offset - done);
        put_run(builder, (const gltf_run *)builder->runs.data + gap.number, out);
        done = gap.offset;
    }
    if (!builder->failed) {
        put(out, text.data + done, text.size - done);
    }
}

static bool check_encoded(const gltf_builder *builder, const sink *out, fln_error *error)
{
    if (builder->failed || (out->memory && out->memory->failed)) {
        return fail_memory(error);
    }
    return out->size <= UINT32_MAX ||
           fail(error, FLN_ERROR_LIMIT, "it would be past glTF's limit of 4 GiB; write less to it");
}

static bool encode_text(gltf_builder *builder, sink *out, fln_error *error)
{
    describe_first_buffer(builder, true);
    put_json(builder, JSON_READABLE, out);
    put(out, "\n", 1);
    return check_encoded(builder, out, error);
}

static bool encode_binary(gltf_builder *builder, sink *out, fln_error *error)
{
    uint32_t header[] = {GLB_MAGIC, 2, 0, 0, GLB_JSON_CHUNK};
    describe_first_buffer(builder, false);
    if (out->memory) {
        buffer_reserve(out->memory, likely_text_size(builder) + binary_size(builder));
    }
    put(out, header, sizeof header);
    put_json(builder, JSON_COMPACT, out);
    put(out, "   ", -out->size % CHUNK_ALIGNMENT);
    header[3] = (uint32_t)(out->size - sizeof header);
    if (binary_size(builder) > 0) {
        put(out, (const uint32_t[]){(uint32_t)binary_size(builder), GLB_BINARY_CHUNK},
            GLB_CHUNK_HEADER_SIZE);
        put(out, builder->added.data, builder->added.size);
        put(out, builder->borrowed.data, builder->borrowed.size);
    }
    if (builder->base) {
        put(out, builder->base->other_chunks.data, builder->base->other_chunks.size);
    }
    if (!check_encoded(builder, out, error)) {
        return false;
    }
    header[2] = (uint32_t)out->size;
    if (out->file) {
        output_patch(out->file, 0, header, sizeof header);
    } else {
        memcpy(out->memory->data, header, sizeof header);
    }
    return true;
}

bool gltf_encode(gltf_builder *builder, buffer *file, fln_error *error)
{
    return encode_binary(builder, &(sink){.memory = file}, error);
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

static bool gather_data(gltf_builder *builder, const char *path, bool as_text, fln_error *error)
{
    const bool keeps_links = builder->base && as_text && is_beside_source(builder, path);
    if (builder->base && !keeps_links) {
        gltf_embed_images(builder, path);
    }
    return !builder->base || gltf_pack_buffers(builder, keeps_links, error);
}

bool gltf_save(gltf_builder *builder, const char *path, fln_error *error)
{
    const bool as_text = path_has_extension(path, ".gltf");
    if (!gather_data(builder, path, as_text, error)) {
        return fail_within(error, path);
    }
    bool (*encode)(gltf_builder *, sink *, fln_error *) = as_text ? encode_text : encode_binary;
    /* A file that is held whole lets the host know its hash before it is written. */
    if (builder->runs.size == 0) {
        SCRATCH_BUFFER(file, builder->context);
        return (encode(builder, &(sink){.memory = &file}, error) || fail_within(error, path)) &&
               file_write(builder->context, path, file.data, file.size, error);
    }
    sink out = {output_open(builder->context, path, error)};
    if (!out.file) {
        return false;
    }
    if (!encode(builder, &out, error)) {
        output_abandon(out.file);
        return fail_within(error, path);
    }
    return output_commit(out.file, error);
}
