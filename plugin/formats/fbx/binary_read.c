#include "base/bounds.h"
#include "formats/fbx/encodings.h"
#include "formats/fbx/inflate.h"

#include <string.h>

enum { BYTE_ORDER_OFFSET = 22, VERSION_OFFSET = 23, MOST_DEFLATE_CAN_GROW = 1032 };

typedef struct reader {
    fbx_tree *tree;
    size_t at;
    size_t offset_size;
    fln_error *error;
} reader;

typedef struct record_header {
    uint64_t end; /* 0 in the record that closes a block */
    uint64_t value_count;
    uint64_t values_size;
    fbx_span name;
} record_header;

static bool fail_damaged(const reader *input, const char *cause)
{
    return fail(input->error, FLN_ERROR_FORMAT,
                "the FBX file is damaged at byte %zu: %s; export it again", input->at, cause);
}

static bool fail_past(const reader *input, size_t end)
{
    if (end < input->tree->file.size) {
        return fail_damaged(input, "a record runs past its own end");
    }
    return fail(input->error, FLN_ERROR_FORMAT,
                "the FBX file is cut off after %zu bytes; copy or export it again", end);
}

static bool take(reader *input, uint64_t size, size_t end, fbx_span *span)
{
    if (size > end - input->at) {
        fail_past(input, end);
        return false;
    }
    *span = (fbx_span){input->tree->file.bytes + input->at, size};
    input->at += size;
    return true;
}

static void reverse_bytes(char *bytes, size_t size)
{
    for (size_t i = 0; i < size / 2; i++) {
        const char first = bytes[i];
        bytes[i] = bytes[size - 1 - i];
        bytes[size - 1 - i] = first;
    }
}

static bool take_unsigned(reader *input, size_t size, size_t end, uint64_t *number)
{
    fbx_span span;
    *number = 0;
    if (!take(input, size, end, &span)) {
        return false;
    }
    memcpy(number, span.bytes, size);
    if (input->tree->big_endian) {
        reverse_bytes((char *)number, size);
    }
    return true;
}

static bool check_inflated_size(reader *input, uint64_t size)
{
    input->tree->inflated_size += size;
    if (size <= LIMIT_FBX_ARRAY_BYTES && input->tree->inflated_size <= LIMIT_FBX_INFLATED_BYTES) {
        return true;
    }
    return fail(input->error, FLN_ERROR_LIMIT,
                "the FBX file's arrays inflate past the limit of %llu MiB each and %llu MiB in all",
                LIMIT_FBX_ARRAY_BYTES >> 20, LIMIT_FBX_INFLATED_BYTES >> 20);
}

static bool swap_array(reader *input, fbx_value *array)
{
    const size_t width = fbx_type_size(array->type);
    const size_t size = array->count * width;
    arena *memory = input->tree->memory;
    char *elements = array->compressed && size > 0 ? fbx_inflate(memory, array->data, size)
                                                   : arena_copy(memory, array->data.bytes, size, 1);
    if (!elements) {
        return memory->failed ? fail_memory(input->error)
                              : fail_damaged(input, "an array cannot be inflated");
    }
    for (size_t at = 0; at < size; at += width) {
        reverse_bytes(elements + at, width);
    }
    *array = fbx_array(array->type, elements, array->count);
    return true;
}

static bool read_array(reader *input, size_t end, fbx_value *value)
{
    uint64_t count;
    uint64_t encoding;
    uint64_t stored;
    if (!take_unsigned(input, 4, end, &count) || !take_unsigned(input, 4, end, &encoding) ||
        !take_unsigned(input, 4, end, &stored) || !take(input, stored, end, &value->data)) {
        return false;
    }
    const uint64_t size = count * fbx_type_size(value->type);
    value->count = (uint32_t)count;
    value->compressed = encoding == 1;
    if (!check_inflated_size(input, size)) {
        return false;
    }
    if (encoding > 1) {
        return fail_damaged(input, "an array has an unknown encoding");
    }
    const bool fits = value->compressed ? size <= stored * MOST_DEFLATE_CAN_GROW : size == stored;
    if (!fits) {
        return fail_damaged(input, "an array is not as long as it says");
    }
    return !input->tree->big_endian || swap_array(input, value);
}

static bool read_value(reader *input, size_t end, fbx_value *value)
{
    fbx_span span;
    if (!take(input, 1, end, &span)) {
        return false;
    }
    const char type = span.bytes[0];
    value->type = type;
    if (fbx_type_is_array(type)) {
        return read_array(input, end, value);
    }
    if (type == 'S' || type == 'R') {
        uint64_t size;
        return take_unsigned(input, 4, end, &size) && take(input, size, end, &value->data);
    }
    if (fbx_type_size(type) == 0) {
        return fail_damaged(input, "a value has an unknown type");
    }
    uint64_t bits;
    if (!take_unsigned(input, fbx_type_size(type), end, &bits)) {
        return false;
    }
    *value = fbx_decode_number(type, (const char *)&bits);
    value->type = type;
    return true;
}

static bool read_header(reader *input, size_t end, record_header *header)
{
    uint64_t name_size;
    return take_unsigned(input, input->offset_size, end, &header->end) &&
           take_unsigned(input, input->offset_size, end, &header->value_count) &&
           take_unsigned(input, input->offset_size, end, &header->values_size) &&
           take_unsigned(input, 1, end, &name_size) && take(input, name_size, end, &header->name);
}

static fbx_node *read_record(reader *input, fbx_node *parent, const record_header *header,
                             uint32_t depth)
{
    if (header->end < input->at || header->values_size > header->end - input->at ||
        header->value_count > header->values_size) {
        fail_damaged(input, "a record's lengths disagree");
        return NULL;
    }
    fbx_node *node = fbx_add_read_node(input->tree, parent, header->name, header->value_count,
                                       depth, input->error);
    if (!node) {
        return NULL;
    }
    const size_t values_end = input->at + header->values_size;
    if (!input->tree->big_endian) {
        node->encoded = (fbx_span){input->tree->file.bytes + input->at, header->values_size};
    }
    node->has_block = values_end < header->end;
    for (uint32_t i = 0; i < node->value_count; i++) {
        if (!read_value(input, values_end, &node->values[i])) {
            return NULL;
        }
    }
    input->at = values_end;
    return node;
}

/* A block ends with an empty record, which some writers leave out below the top level. */
static bool read_block(reader *input, fbx_node *parent, size_t end, uint32_t depth)
{
    while (input->at < end || depth == 1) {
        const size_t start = input->at;
        record_header header;
        if (!read_header(input, end, &header)) {
            return false;
        }
        if (header.end == 0) {
            input->at = start;
            break;
        }
        if (header.end > end) {
            return fail_past(input, end);
        }
        fbx_node *node = read_record(input, parent, &header, depth);
        if (!node || !read_block(input, node, header.end, depth + 1)) {
            return false;
        }
    }
    return take(input, end - input->at, end, &parent->closing);
}

bool fbx_read_binary(fbx_tree *tree, fln_error *error)
{
    reader input = {.tree = tree, .error = error};
    fbx_span header;
    if (!take(&input, FBX_HEADER_SIZE, tree->file.size, &header)) {
        return false;
    }
    if (header.bytes[strlen(FBX_BINARY_MAGIC)] != 0) {
        return fail(error, FLN_ERROR_FORMAT,
                    "the binary FBX file has lost its zero bytes, as when it is saved or copied as "
                    "text; copy or export it again");
    }
    tree->big_endian = header.bytes[BYTE_ORDER_OFFSET] != 0;
    memcpy(&tree->version, header.bytes + VERSION_OFFSET, sizeof tree->version);
    if (tree->big_endian) {
        reverse_bytes((char *)&tree->version, sizeof tree->version);
    }
    input.offset_size = tree->version >= FBX_FIRST_WIDE_VERSION ? 8 : 4;
    return fbx_check_version(tree->version, error) &&
           read_block(&input, &tree->root, tree->file.size, 1);
}
