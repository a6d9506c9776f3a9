#include "formats/fbx/array.h"

#include "formats/fbx/encodings.h"
#include "formats/fbx/inflate.h"
#include "platform/environment.h"

#include <string.h>

typedef struct array_cursor {
    char type;
    uint32_t count;
    const char *at;
    const char *end;
} array_cursor;

static bool fail_damaged(const char *name, fln_error *error)
{
    return fail(error, FLN_ERROR_FORMAT, "the FBX array %s is damaged; export the file again",
                name);
}

static bool open_array(arena *memory, const fbx_node *node, const char *name, array_cursor *cursor,
                       fln_error *error)
{
    const fbx_node *holder = fbx_child(node, name);
    *cursor = (array_cursor){0};
    if (!holder || holder->value_count == 0) {
        return true;
    }
    const fbx_value *array = holder->values;
    if (array->type != FBX_TEXT_ARRAY && !fbx_type_is_array(array->type)) {
        return fail_damaged(name, error);
    }
    fbx_span data = array->data;
    if (array->compressed && array->count > 0) {
        const size_t size = array->count * fbx_type_size(array->type);
        data = (fbx_span){fbx_inflate(memory, data, size), size};
        if (!data.bytes) {
            return memory->failed ? fail_memory(error) : fail_damaged(name, error);
        }
    }
    *cursor = (array_cursor){array->type, array->count, data.bytes, data.bytes + data.size};
    return true;
}

static bool is_separator(char character)
{
    return character == ',' || (unsigned char)character <= ' ';
}

/* False if the text has fewer numbers than it said. */
static bool next_number(array_cursor *cursor, fbx_value *number)
{
    if (cursor->type != FBX_TEXT_ARRAY) {
        *number = fbx_decode_number(cursor->type, cursor->at);
        cursor->at += fbx_type_size(cursor->type);
        return true;
    }
    while (cursor->at < cursor->end && is_separator(*cursor->at)) {
        cursor->at++;
    }
    const char *start = cursor->at;
    while (cursor->at < cursor->end && !is_separator(*cursor->at)) {
        cursor->at++;
    }
    *number = fbx_parse_number((fbx_span){start, (size_t)(cursor->at - start)});
    return cursor->at > start;
}

bool fbx_read_numbers(arena *memory, const fbx_node *node, const char *name, fbx_numbers *numbers,
                      fln_error *error)
{
    OWN_LOCALE();
    array_cursor cursor;
    if (!open_array(memory, node, name, &cursor, error)) {
        return false;
    }
    *numbers = (fbx_numbers){cursor.count, ARENA_NEW(memory, double, cursor.count)};
    if (!numbers->values) {
        return fail_memory(error);
    }
    for (uint32_t i = 0; i < cursor.count; i++) {
        fbx_value number;
        if (!next_number(&cursor, &number)) {
            return fail_damaged(name, error);
        }
        numbers->values[i] = number.type == 'D' ? number.real : (double)number.integer;
    }
    return true;
}

static uint32_t bits_of(fbx_value number)
{
    uint32_t bits = (uint32_t)number.integer;
    if (number.type == 'D') {
        const float single = (float)number.real;
        memcpy(&bits, &single, sizeof bits);
    }
    return bits;
}

bool fbx_read_float_bits(arena *memory, const fbx_node *node, const char *name, uint32_t **bits,
                         uint32_t *count, fln_error *error)
{
    OWN_LOCALE();
    array_cursor cursor;
    if (!open_array(memory, node, name, &cursor, error)) {
        return false;
    }
    *count = cursor.count;
    *bits = ARENA_NEW(memory, uint32_t, cursor.count);
    if (!*bits) {
        return fail_memory(error);
    }
    /* Passing through a float would flush the patterns that look like denormals. */
    if (cursor.type == 'f') {
        cursor.type = 'i';
    }
    for (uint32_t i = 0; i < cursor.count; i++) {
        fbx_value number;
        if (!next_number(&cursor, &number)) {
            return fail_damaged(name, error);
        }
        (*bits)[i] = bits_of(number);
    }
    return true;
}
