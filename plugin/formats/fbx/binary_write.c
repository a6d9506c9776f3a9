#include "formats/fbx/encodings.h"

#include <string.h>

/* After the last record come an id, zeros that align it, and a tail: 4 zeros, the version, more
 * zeros and a mark. */
enum { FOOTER_ID_SIZE = 16, FOOTER_ALIGNMENT = 16, FOOTER_TAIL_SIZE = 144, FOOTER_ZEROS = 120 };

static const char footer_mark[] =
    "\xF8\x5A\x8C\x6A\xDE\xF5\xD9\x7E\xEC\xE9\x0C\xE3\x75\x8F\x29\x0B";

typedef struct writer {
    buffer *output;
    size_t offset_size;
} writer;

static size_t header_size(const writer *file)
{
    return 3 * file->offset_size + 1;
}

static void write_zeros(buffer *output, size_t count)
{
    void *zeros = buffer_extend(output, count);
    if (zeros) {
        memset(zeros, 0, count);
    }
}

static void write_unsigned(buffer *output, uint64_t number, size_t size)
{
    buffer_append(output, &number, size);
}

static void write_value(buffer *output, const fbx_value *value)
{
    buffer_append(output, &value->type, 1);
    if (fbx_type_is_array(value->type)) {
        write_unsigned(output, value->count, 4);
        write_unsigned(output, value->compressed, 4);
    }
    if (fbx_type_is_array(value->type) || value->type == 'S' || value->type == 'R') {
        write_unsigned(output, value->data.size, 4);
        buffer_append(output, value->data.bytes, value->data.size);
    } else if (value->type == 'F') {
        const float single = (float)value->real;
        buffer_append(output, &single, sizeof single);
    } else if (value->type == 'D') {
        buffer_append(output, &value->real, sizeof value->real);
    } else {
        write_unsigned(output, (uint64_t)value->integer, fbx_type_size(value->type));
    }
}

static void write_values(buffer *output, const fbx_node *node)
{
    if (node->encoded.bytes) {
        buffer_append(output, node->encoded.bytes, node->encoded.size);
        return;
    }
    for (uint32_t i = 0; i < node->value_count; i++) {
        write_value(output, &node->values[i]);
    }
}

static void write_record(const writer *file, const fbx_node *node)
{
    buffer *output = file->output;
    const size_t start = output->size;
    if (node->removed) {
        return;
    }
    write_zeros(output, 3 * file->offset_size);
    write_unsigned(output, strlen(node->name), 1);
    buffer_text(output, node->name);
    const size_t values_start = output->size;
    write_values(output, node);
    const size_t values_size = output->size - values_start;
    FBX_EACH_CHILD (child, node) {
        write_record(file, child);
    }
    if (node->closing.size > 0) {
        buffer_append(output, node->closing.bytes, node->closing.size);
    } else if (node->has_block) {
        write_zeros(output, header_size(file));
    }
    const uint64_t lengths[3] = {output->size, node->value_count, values_size};
    for (size_t i = 0; i < COUNT_OF(lengths) && !output->failed; i++) {
        memcpy(output->data + start + i * file->offset_size, &lengths[i], file->offset_size);
    }
}

static void write_header(buffer *output, const fbx_tree *tree)
{
    if (tree->file.size > 0 && !tree->big_endian) {
        buffer_append(output, tree->file.bytes, FBX_HEADER_SIZE);
        return;
    }
    buffer_append(output, FBX_BINARY_MAGIC "\0\x1A\0", FBX_HEADER_SIZE - sizeof tree->version);
    write_unsigned(output, tree->version, sizeof tree->version);
}

static void write_footer(const writer *file, const fbx_tree *tree)
{
    buffer *output = file->output;
    const fbx_span footer = tree->root.closing;
    const size_t old_start = tree->file.size - footer.size;
    const bool is_whole = footer.size >= header_size(file) + FOOTER_ID_SIZE + FOOTER_TAIL_SIZE;
    const bool still_fits =
        old_start % FOOTER_ALIGNMENT == output->size % FOOTER_ALIGNMENT && !tree->big_endian;
    if (footer.size > 0 && (still_fits || !is_whole)) {
        buffer_append(output, footer.bytes, footer.size);
        return;
    }
    write_zeros(output, header_size(file));
    buffer_append(output, is_whole ? footer.bytes + header_size(file) : FBX_NEW_FOOTER_ID,
                  FOOTER_ID_SIZE);
    write_zeros(output, FOOTER_ALIGNMENT - output->size % FOOTER_ALIGNMENT + 4);
    write_unsigned(output, tree->version, sizeof tree->version);
    write_zeros(output, FOOTER_ZEROS);
    buffer_text(output, footer_mark);
}

bool fbx_write_binary(const fbx_tree *tree, buffer *output, fln_error *error)
{
    const bool wide = tree->version >= FBX_FIRST_WIDE_VERSION;
    const writer file = {.output = output, .offset_size = wide ? 8 : 4};
    write_header(output, tree);
    FBX_EACH_CHILD (node, &tree->root) {
        write_record(&file, node);
    }
    write_footer(&file, tree);
    return wide || output->size <= UINT32_MAX ||
           fail(error, FLN_ERROR_LIMIT,
                "the result is past the 4 GiB that FBX before 7.5 can hold; export the source as "
                "FBX 2016 or later");
}
