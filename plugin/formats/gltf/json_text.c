#include "formats/gltf/json_text.h"

#include "formats/common/base64.h"

#include <stdlib.h>
#include <string.h>

/* A kept token is a string of this and the token in base64. */
#define KEPT_START "\"\\u0000"

/* A gap is a string of this and its number. Base64 has no '#'. */
#define GAP_START KEPT_START "#"

static bool starts_with(const char *token, size_t length, const char *start)
{
    return length >= strlen(start) && memcmp(token, start, strlen(start)) == 0;
}

static bool is_foreign_scalar(const char *token, size_t length, bool *failed)
{
    if (!token[0] || !strchr("\"NI-0123456789", token[0])) {
        return false;
    }
    bool out_of_memory = false;
    json_auto_t *value = json_read_strict(token, length, JSON_ALLOW_NUL, &out_of_memory, NULL);
    *failed |= out_of_memory;
    return !value;
}

/* Leaves `plain` empty if there is nothing to keep. A string that looks kept already is kept too,
 * so that it comes back as a string. */
static void keep_foreign_scalars(buffer *plain, const char *text, size_t size)
{
    size_t copied = 0;
    long depth = 0;
    long extras_depth = 0; /* of the object whose "extras" this is, or 0 */
    for (size_t at = 0, length = 0; at < size; at += length) {
        const char *token = text + at;
        length = json_token_length(token, text + size);
        if (depth == extras_depth && (*token == ',' || *token == '}' || *token == ']')) {
            extras_depth = 0;
        }
        depth += (*token == '{' || *token == '[') - (*token == '}' || *token == ']');
        if (starts_with(token, length, KEPT_START) ||
            (extras_depth && is_foreign_scalar(token, length, &plain->failed))) {
            buffer_append(plain, text + copied, at - copied);
            buffer_text(plain, KEPT_START);
            base64_encode(plain, token, length);
            buffer_text(plain, "\"");
            copied = at + length;
        } else if (!extras_depth && starts_with(token, length, "\"extras\"")) {
            extras_depth = depth;
        }
    }
    if (copied > 0) {
        buffer_append(plain, text + copied, size - copied);
    }
}

json_t *gltf_json_read(const fln_context *context, const char *text, size_t size, fln_error *error)
{
    SCRATCH_BUFFER(plain, context);
    keep_foreign_scalars(&plain, text, size);
    bool out_of_memory = plain.failed;
    json_error_t fault = {0};
    json_t *root = out_of_memory ? NULL
                                 : json_read_strict(plain.data ? plain.data : text,
                                                    plain.data ? plain.size : size, JSON_ALLOW_NUL,
                                                    &out_of_memory, &fault);
    if (out_of_memory) {
        fail_memory(error);
    } else if (!root) {
        const bool cut = json_error_code(&fault) == json_error_premature_end_of_input;
        fail(error, FLN_ERROR_FORMAT, "the file is %s (JSON line %d: %s); export it again",
             cut ? "cut off" : "damaged", fault.line, fault.text);
    }
    return root;
}

json_t *gltf_json_gap(size_t number)
{
    char text[32] = "";
    return json_stringn(text, 1 + (size_t)snprintf(text + 1, sizeof text - 1, "#%zu", number));
}

void gltf_json_write_with_gaps(buffer *text, const json_t *root, size_t layout, buffer *gaps)
{
    SCRATCH_ARENA(scratch, text->context);
    SCRATCH_BUFFER(plain, text->context);
    json_write(&plain, root, layout);
    for (size_t at = 0, length = 0; at < plain.size; at += length) {
        char *token = plain.data + at;
        length = json_token_length(token, plain.data + plain.size);
        size_t size = length;
        if (gaps && starts_with(token, length, GAP_START)) {
            const text_gap gap = {text->size, strtoul(token + strlen(GAP_START), NULL, 10)};
            buffer_append(gaps, &gap, sizeof gap);
            size = 0;
        } else if (starts_with(token, length, KEPT_START)) {
            token[length - 1] = '\0';
            token = base64_decode(&scratch, token + strlen(KEPT_START), &size);
        }
        buffer_append(text, token, size);
    }
    text->failed |= plain.failed || scratch.failed;
}

void gltf_json_write(buffer *text, const json_t *root, size_t layout)
{
    gltf_json_write_with_gaps(text, root, layout, NULL);
}
