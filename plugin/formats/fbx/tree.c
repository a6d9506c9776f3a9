#include "formats/fbx/tree.h"

#include "base/bounds.h"
#include "formats/fbx/encodings.h"

#include <math.h>
#include <string.h>

bool fbx_check_version(uint32_t version, fln_error *error)
{
    if (version >= FBX_FIRST_VERSION && version <= FBX_LAST_VERSION) {
        return true;
    }
    return fail(error, FLN_ERROR_UNSUPPORTED,
                "this is FBX %u.%u, and Flounce reads FBX 7 (2011 and later); convert it with "
                "Autodesk's free FBX Converter, or open it in Maya, 3ds Max or MotionBuilder and "
                "export it as FBX 2014 or later",
                version / 1000, version / 100 % 10);
}

fbx_tree fbx_tree_start(arena *memory, bool ascii, uint32_t version)
{
    return (fbx_tree){.memory = memory,
                      .file = {"", 0},
                      .ascii = ascii,
                      .version = version,
                      .root = {.name = ""}};
}

size_t fbx_type_size(char type)
{
    switch (type) {
    case 'B':
    case 'C':
    case 'Z':
    case 'b':
    case 'c':
        return 1;
    case 'Y':
        return 2;
    case 'I':
    case 'F':
    case 'i':
    case 'f':
        return 4;
    case 'L':
    case 'D':
    case 'l':
    case 'd':
        return 8;
    default:
        return 0;
    }
}

bool fbx_type_is_array(char type)
{
    return type >= 'a' && fbx_type_size(type) > 0;
}

fbx_value fbx_decode_number(char type, const char *bytes)
{
    union {
        uint8_t byte;
        int16_t int16;
        int32_t int32;
        int64_t int64;
        float single;
        double real;
    } number;
    switch (type) {
    case 'F':
    case 'f':
        memcpy(&number, bytes, sizeof number.single);
        return fbx_double((double)number.single);
    case 'D':
    case 'd':
        memcpy(&number, bytes, sizeof number.real);
        return fbx_double(number.real);
    case 'L':
    case 'l':
        memcpy(&number, bytes, sizeof number.int64);
        return fbx_int64(number.int64);
    case 'I':
    case 'i':
        memcpy(&number, bytes, sizeof number.int32);
        return fbx_int64(number.int32);
    case 'Y':
        memcpy(&number, bytes, sizeof number.int16);
        return fbx_int64(number.int16);
    default:
        memcpy(&number, bytes, sizeof number.byte);
        return fbx_int64(number.byte);
    }
}

fbx_node *fbx_child(const fbx_node *node, const char *name)
{
    FBX_EACH_CHILD (child, node) {
        if (!child->removed && strcmp(child->name, name) == 0) {
            return child;
        }
    }
    return NULL;
}

static char type_at(const fbx_node *node, uint32_t index)
{
    if (!node || index >= node->value_count) {
        return '\0';
    }
    return node->values[index].type;
}

static bool is_real(char type)
{
    return type == 'F' || type == 'D';
}

static bool is_integer(char type)
{
    return fbx_type_size(type) > 0 && !is_real(type) && !fbx_type_is_array(type);
}

int64_t fbx_integer(const fbx_node *node, uint32_t index, int64_t fallback)
{
    const char type = type_at(node, index);
    if (is_real(type) && fabs(node->values[index].real) < (double)INT64_MAX) {
        return (int64_t)node->values[index].real;
    }
    return is_integer(type) ? node->values[index].integer : fallback;
}

double fbx_real(const fbx_node *node, uint32_t index, double fallback)
{
    const char type = type_at(node, index);
    if (is_integer(type)) {
        return (double)node->values[index].integer;
    }
    return is_real(type) ? node->values[index].real : fallback;
}

fbx_span fbx_text(const fbx_node *node, uint32_t index)
{
    return type_at(node, index) == 'S' ? node->values[index].data : (fbx_span){"", 0};
}

bool fbx_text_is(const fbx_node *node, uint32_t index, const char *text)
{
    const fbx_span found = fbx_text(node, index);
    return found.size == strlen(text) && memcmp(found.bytes, text, found.size) == 0;
}

static fbx_node *append_node(fbx_tree *tree, fbx_node *parent, const char *name)
{
    fbx_node *node = ARENA_NEW(tree->memory, fbx_node, 1);
    if (!node || !parent || !name) {
        return NULL;
    }
    node->name = name;
    *(parent->last_child ? &parent->last_child->next : &parent->first_child) = node;
    parent->last_child = node;
    parent->has_block = true;
    return node;
}

static bool check_limit(uint64_t count, uint32_t limit, const char *things, fln_error *error)
{
    return count <= limit || fail(error, FLN_ERROR_LIMIT,
                                  "the FBX file has more than the limit of %u %s", limit, things);
}

fbx_node *fbx_add_read_node(fbx_tree *tree, fbx_node *parent, fbx_span name, uint64_t value_count,
                            uint32_t depth, fln_error *error)
{
    tree->node_count++;
    tree->value_count += value_count;
    if (!check_limit(depth, LIMIT_FBX_DEPTH, "levels of nesting", error) ||
        !check_limit(tree->node_count, LIMIT_FBX_NODES, "records", error) ||
        !check_limit(tree->value_count, LIMIT_FBX_VALUES, "values outside arrays", error)) {
        return NULL;
    }
    char *terminated = ARENA_NEW(tree->memory, char, name.size + 1);
    fbx_value *values = ARENA_NEW(tree->memory, fbx_value, value_count);
    fbx_node *node = append_node(tree, parent, terminated);
    if (!node || !terminated || !values) {
        fail_memory(error);
        return NULL;
    }
    memcpy(terminated, name.bytes, name.size);
    node->values = values;
    node->value_count = (uint32_t)value_count;
    return node;
}

fbx_node *fbx_add(fbx_tree *tree, fbx_node *parent, const char *name, const fbx_value *values,
                  uint32_t count)
{
    fbx_node *node = append_node(tree, parent, name);
    fbx_set_values(tree, node, values, count);
    return node;
}

fbx_node *fbx_add_block(fbx_tree *tree, fbx_node *parent, const char *name)
{
    fbx_node *node = append_node(tree, parent, name);
    if (node) {
        node->has_block = true;
    }
    return node;
}

fbx_node *fbx_add_copy(fbx_tree *tree, fbx_node *parent, const fbx_node *node)
{
    fbx_node *copy =
        node ? fbx_add(tree, parent, node->name, node->values, node->value_count) : NULL;
    if (!copy) {
        return NULL;
    }
    copy->has_block = node->has_block;
    FBX_EACH_CHILD (child, node) {
        if (!child->removed) {
            fbx_add_copy(tree, copy, child);
        }
    }
    return copy;
}

void fbx_set_values(fbx_tree *tree, fbx_node *node, const fbx_value *values, uint32_t count)
{
    if (node) {
        node->values = ARENA_COPY(tree->memory, values, count);
        node->value_count = node->values ? count : 0;
        node->encoded = (fbx_span){0};
    }
}

void fbx_set_value(fbx_node *node, uint32_t index, fbx_value value)
{
    if (node && index < node->value_count) {
        node->values[index] = value;
        node->encoded = (fbx_span){0};
    }
}

fbx_value fbx_int32(int32_t number)
{
    return (fbx_value){.type = 'I', .integer = number};
}

fbx_value fbx_int64(int64_t number)
{
    return (fbx_value){.type = 'L', .integer = number};
}

fbx_value fbx_double(double number)
{
    return (fbx_value){.type = 'D', .real = number};
}

fbx_value fbx_string(const char *text)
{
    return (fbx_value){.type = 'S', .data = {text, text ? strlen(text) : 0}};
}

fbx_value fbx_array(char type, const void *elements, uint32_t count)
{
    return (fbx_value){
        .type = type, .count = count, .data = {elements, count * fbx_type_size(type)}};
}
