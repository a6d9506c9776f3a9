#include "base/json.h"

#include "base/utf16.h"

#include <string.h>

/* JSON starts with an ASCII character, so a zero byte there shows UTF-16 with no mark. */
static void append_as_utf8(buffer *text, const char *source, size_t size)
{
    const unsigned char *bytes = (const unsigned char *)source;
    const uint32_t first = size >= 2 ? (uint32_t)(bytes[0] << 8 | bytes[1]) : 0x2020;
    if (first == 0xFEFF || first < 0x100) {
        utf16_append(text, bytes, size, true);
    } else if (first == 0xFFFE || (first & 0xFF) == 0) {
        utf16_append(text, bytes, size, false);
    } else {
        buffer_append(text, source, size);
    }
}

/* The length of the comment that starts `text`, or 0. */
static size_t comment_length(const char *text)
{
    if (text[0] == '/' && text[1] == '/') {
        return strcspn(text, "\r\n");
    }
    const char *end = text[0] == '/' && text[1] == '*' ? strstr(text + 2, "*/") : NULL;
    return end ? (size_t)(end + 2 - text) : 0;
}

static char *string_end(char *quote)
{
    char *at = quote + 1;
    while (*at && *at != '"') {
        at += at[0] == '\\' && at[1] ? 2 : 1;
    }
    return *at ? at + 1 : at;
}

/* Overwrites with spaces, so that errors keep their line and column. */
static void blank_comments_and_trailing_commas(char *text)
{
    char *last_comma = NULL;
    bool after_value = false;
    while (*text) {
        for (size_t i = comment_length(text); i-- > 0;) {
            text[i] = text[i] == '\n' ? '\n' : ' ';
        }
        if (!strchr(" \t\r\n", *text)) {
            if (last_comma && (*text == '}' || *text == ']')) {
                *last_comma = ' ';
            }
            last_comma = *text == ',' && after_value ? text : NULL;
            after_value = !strchr("[{,:", *text);
        }
        text = *text == '"' ? string_end(text) : text + 1;
    }
}

static void fail_parsing(const json_error_t *problem, const char *name, fln_error *error)
{
    const enum json_error_code code = json_error_code(problem);
    if (code == json_error_out_of_memory) {
        fail_memory(error);
        return;
    }
    const char *advice = code == json_error_invalid_utf8             ? "; save the file as UTF-8"
                         : code == json_error_premature_end_of_input ? "; is the file cut off?"
                                                                     : "";
    fail(error, FLN_ERROR_FORMAT, "%s: line %d, column %d: not valid JSON: %s%s", name,
         problem->line, problem->column, problem->text, advice);
}

json_t *json_read_lenient(const fln_context *context, const char *text, size_t size,
                          const char *name, fln_error *error)
{
    SCRATCH_BUFFER(plain, context);
    buffer_text(&plain, "");
    append_as_utf8(&plain, text, size);
    if (plain.failed) {
        fail_memory(error);
        return NULL;
    }
    const size_t mark = strncmp(plain.data, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    char *start = plain.data + mark;
    blank_comments_and_trailing_commas(start);
    if (strspn(start, " \t\r\n") == plain.size - mark) {
        fail(error, FLN_ERROR_FORMAT, "%s: the file is empty; it must hold JSON", name);
        return NULL;
    }
    json_error_t problem;
    json_t *value =
        json_loadb(start, plain.size - mark, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &problem);
    if (!value) {
        fail_parsing(&problem, name, error);
    }
    return value;
}
