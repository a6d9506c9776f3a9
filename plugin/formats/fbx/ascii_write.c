#include "formats/fbx/encodings.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NUMBERS_ON_A_LINE = 64, SHORT_DIGITS = 15, FLOAT_DIGITS = 9, DOUBLE_DIGITS = 17 };

typedef struct writer {
    buffer *output;
    const char *newline;
} writer;

static void write_span(const writer *file, fbx_span span)
{
    buffer_append(file->output, span.bytes, span.size);
}

static void start_line(const writer *file, uint32_t depth)
{
    buffer_text(file->output, file->newline);
    for (uint32_t i = 0; i < depth; i++) {
        buffer_text(file->output, "\t");
    }
}

static void write_double(const writer *file, double number)
{
    char text[32];
    (void)snprintf(text, sizeof text, "%.*g", SHORT_DIGITS, number);
    const bool exact = strtod(text, NULL) == number;
    buffer_format(file->output, "%.*g", exact ? SHORT_DIGITS : DOUBLE_DIGITS, number);
}

static void write_number(const writer *file, fbx_value number, char stored_type)
{
    if (stored_type == 'f') {
        buffer_format(file->output, "%.*g", FLOAT_DIGITS, number.real);
    } else if (number.type == 'D') {
        write_double(file, number.real);
    } else {
        buffer_format(file->output, "%" PRId64, number.integer);
    }
}

static fbx_span trimmed(fbx_span text)
{
    while (text.size > 0 && (unsigned char)text.bytes[text.size - 1] <= ' ') {
        text.size--;
    }
    while (text.size > 0 && (unsigned char)text.bytes[0] <= ' ') {
        text = (fbx_span){text.bytes + 1, text.size - 1};
    }
    return text;
}

static void write_elements(const writer *file, const fbx_value *array)
{
    const size_t size = fbx_type_size(array->type);
    for (uint32_t i = 0; i < array->count; i++) {
        buffer_text(file->output, i > 0 ? "," : "");
        buffer_text(file->output, i > 0 && i % NUMBERS_ON_A_LINE == 0 ? file->newline : "");
        write_number(file, fbx_decode_number(array->type, array->data.bytes + i * size),
                     array->type);
    }
}

static void write_array(const writer *file, const fbx_value *array, uint32_t depth)
{
    buffer_format(file->output, "*%u {", array->count);
    start_line(file, depth + 1);
    buffer_text(file->output, "a: ");
    if (array->type == FBX_TEXT_ARRAY) {
        write_span(file, trimmed(array->data));
    } else {
        write_elements(file, array);
    }
    start_line(file, depth);
    buffer_text(file->output, "}");
}

/* Text is kept as ASCII files have it, with quotes already escaped. */
static void write_value(const writer *file, const fbx_value *value, uint32_t depth)
{
    if (value->type == FBX_TEXT_ARRAY || fbx_type_is_array(value->type)) {
        write_array(file, value, depth);
    } else if (value->type == 'S') {
        buffer_text(file->output, "\"");
        write_span(file, value->data);
        buffer_text(file->output, "\"");
    } else if (value->type == 'C') {
        buffer_format(file->output, "%c", (char)value->integer);
    } else {
        write_number(file, *value, value->type);
    }
}

static void write_values(const writer *file, const fbx_node *node, uint32_t depth)
{
    const bool opened_in_source = node->encoded.bytes && node->closing.bytes;
    if (node->encoded.bytes) {
        write_span(file, node->encoded);
    }
    for (uint32_t i = 0; i < node->value_count && !node->encoded.bytes; i++) {
        /* An embedded file is written with a comma before it. */
        buffer_text(file->output, i > 0 ? ", " : strcmp(node->name, "Content") ? " " : " , ");
        write_value(file, &node->values[i], depth);
    }
    if (node->has_block && !opened_in_source) {
        buffer_text(file->output, " {");
    }
}

static void write_node(const writer *file, const fbx_node *node, uint32_t depth)
{
    if (node->removed) {
        return;
    }
    if (node->before.bytes) {
        write_span(file, node->before);
    } else {
        start_line(file, depth);
    }
    buffer_text(file->output, node->name);
    buffer_text(file->output, ":");
    write_values(file, node, depth);
    FBX_EACH_CHILD (child, node) {
        write_node(file, child, depth + 1);
    }
    if (node->closing.bytes) {
        write_span(file, node->closing);
    } else if (node->has_block) {
        start_line(file, depth);
        buffer_text(file->output, "}");
    }
}

void fbx_write_ascii(const fbx_tree *tree, buffer *output)
{
    const char *first_end = memchr(tree->file.bytes, '\n', tree->file.size);
    const bool windows = first_end && first_end > tree->file.bytes && first_end[-1] == '\r';
    const writer file = {.output = output, .newline = windows ? "\r\n" : "\n"};
    FBX_EACH_CHILD (node, &tree->root) {
        write_node(&file, node, 0);
    }
    write_span(&file, tree->root.closing);
}
