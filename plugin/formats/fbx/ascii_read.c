/* The grammar: a node is `Name: value, value { nodes }`, with values and block optional. A value
 * is a word, a number, "text" or `*count { a: numbers }`. A semicolon starts a comment. */
#include "base/bounds.h"
#include "base/encoding.h"
#include "formats/fbx/encodings.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct reader {
    fbx_tree *tree;
    const char *at;
    const char *end;
    buffer *values; /* of the node being read */
    fln_error *error;
} reader;

static bool is_space(char character)
{
    return character == ' ' || character == '\t' || character == '\r' || character == '\n';
}

static bool next_is(const reader *input, char character)
{
    return input->at < input->end && *input->at == character;
}

static void skip_space(reader *input)
{
    bool in_comment = false;
    for (; input->at < input->end; input->at++) {
        in_comment = *input->at == ';' || (in_comment && *input->at != '\n');
        if (!in_comment && !is_space(*input->at)) {
            return;
        }
    }
}

/* Moves only if `character` is the next thing that counts. */
static bool accept(reader *input, char character)
{
    reader ahead = *input;
    skip_space(&ahead);
    if (!next_is(&ahead, character)) {
        return false;
    }
    input->at = ahead.at + 1;
    return true;
}

static fbx_span span_from(const char *start, const reader *input)
{
    return (fbx_span){start, (size_t)(input->at - start)};
}

static fbx_span take_word(reader *input)
{
    const char *start = input->at;
    while (input->at < input->end && !is_space(*input->at) && !strchr(",:;{}\"", *input->at)) {
        input->at++;
    }
    return span_from(start, input);
}

static bool fail_expecting(reader *input, const char *expected)
{
    size_t line = 1;
    skip_space(input);
    for (const char *at = input->tree->file.bytes; at < input->at; at++) {
        line += *at == '\n';
    }
    if (input->at == input->end) {
        return fail(input->error, FLN_ERROR_FORMAT,
                    "the FBX file is cut off at line %zu; copy or export it again", line);
    }
    return fail(input->error, FLN_ERROR_FORMAT,
                "the FBX file is damaged at line %zu: expected %s; export it again", line,
                expected);
}

static bool take_until(reader *input, char closer, fbx_span *span)
{
    const char *found = memchr(input->at, closer, (size_t)(input->end - input->at));
    if (!found) {
        input->at = input->end;
        return fail_expecting(input, "more");
    }
    *span = (fbx_span){input->at, (size_t)(found - input->at)};
    input->at = found + 1;
    return true;
}

fbx_value fbx_parse_number(fbx_span token)
{
    char text[128] = "";
    char *end = NULL;
    if (token.size == 0 || token.size >= sizeof text) {
        return fbx_double((double)NAN);
    }
    memcpy(text, token.bytes, token.size);
    errno = 0;
    const long long integer = strtoll(text, &end, 10);
    if (*end == '\0' && errno == 0) {
        return fbx_int64(integer);
    }
    const double real = strtod(text, &end);
    return fbx_double(*end == '\0' ? real : (double)NAN);
}

static bool read_array(reader *input, fbx_value *value)
{
    const fbx_value count = fbx_parse_number(take_word(input));
    if (count.type != 'L' || !accept(input, '{')) {
        return fail_expecting(input, "an array's length and \"{\"");
    }
    if (accept(input, 'a') && !accept(input, ':')) {
        return fail_expecting(input, "\"a:\"");
    }
    *value = (fbx_value){.type = FBX_TEXT_ARRAY, .count = (uint32_t)count.integer};
    if (!take_until(input, '}', &value->data)) {
        return false;
    }
    return ((uint64_t)count.integer <= (value->data.size + 1) / 2) ||
           fail_expecting(input, "as many numbers as the array before this says it has");
}

static bool read_value(reader *input, fbx_value *value)
{
    if (accept(input, '"')) {
        *value = fbx_string("");
        return take_until(input, '"', &value->data);
    }
    if (accept(input, '*')) {
        return read_array(input, value);
    }
    skip_space(input);
    const fbx_span word = take_word(input);
    if (word.size == 1 && isalpha((unsigned char)word.bytes[0])) {
        *value = (fbx_value){.type = 'C', .integer = word.bytes[0]};
    } else {
        *value = fbx_parse_number(word);
    }
    return true;
}

/* A word that a colon follows is the next node's name. */
static bool value_follows(const reader *input)
{
    reader ahead = *input;
    skip_space(&ahead);
    return next_is(&ahead, '"') || (take_word(&ahead).size > 0 && !next_is(&ahead, ':'));
}

static bool read_values(reader *input)
{
    input->values->size = 0;
    /* Embedded files are written with a comma before the first value. */
    accept(input, ',');
    while (value_follows(input) && input->values->size / sizeof(fbx_value) <= LIMIT_FBX_VALUES) {
        fbx_value value;
        if (!read_value(input, &value)) {
            return false;
        }
        buffer_append(input->values, &value, sizeof value);
        if (!accept(input, ',')) {
            break;
        }
    }
    return !input->values->failed || fail_memory(input->error);
}

static fbx_node *read_node(reader *input, fbx_node *parent, uint32_t depth)
{
    const fbx_span name = take_word(input);
    if (name.size == 0 || !accept(input, ':')) {
        fail_expecting(input, "a name and a colon");
        return NULL;
    }
    const char *values_start = input->at;
    if (!read_values(input)) {
        return NULL;
    }
    const size_t count = input->values->size / sizeof(fbx_value);
    fbx_node *node = fbx_add_read_node(input->tree, parent, name, count, depth, input->error);
    if (!node) {
        return NULL;
    }
    if (count > 0) {
        memcpy(node->values, input->values->data, input->values->size);
    }
    node->has_block = accept(input, '{');
    node->encoded = span_from(values_start, input);
    return node;
}

static bool read_block(reader *input, fbx_node *parent, const char *start, uint32_t depth)
{
    for (;; start = input->at) {
        skip_space(input);
        if (depth == 1 ? input->at == input->end : accept(input, '}')) {
            parent->closing = span_from(start, input);
            return true;
        }
        const fbx_span before = span_from(start, input);
        fbx_node *node = read_node(input, parent, depth);
        if (!node || (node->has_block && !read_block(input, node, input->at, depth + 1))) {
            return false;
        }
        node->before = before;
    }
}

bool fbx_read_ascii(fbx_tree *tree, fln_error *error)
{
    SCRATCH_BUFFER(values, tree->memory->context);
    const decoded_text text = text_from_bytes(tree->memory, tree->file.bytes, tree->file.size);
    const char *start = text.bytes;
    tree->file = (fbx_span){start, text.size};
    reader input = {tree, start + text.mark_size, start + text.size, &values, error};
    const bool parsed = read_block(&input, &tree->root, start, 1);
    const fbx_node *header = fbx_child(&tree->root, "FBXHeaderExtension");
    tree->version = (uint32_t)fbx_integer(fbx_child(header, "FBXVersion"), 0, 0);
    if (tree->version == 0) {
        return parsed && fail(error, FLN_ERROR_FORMAT,
                              "the file states no FBX version: it is cut off, or not FBX 7");
    }
    return parsed && fbx_check_version(tree->version, error);
}
