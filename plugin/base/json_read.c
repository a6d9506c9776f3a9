#include "base/json.h"

#include "base/memory.h"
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

char *json_as_utf8(buffer *plain, const char *text, size_t size)
{
    buffer_text(plain, "");
    append_as_utf8(plain, text, size);
    if (plain->failed) {
        return NULL;
    }
    return plain->data + (strncmp(plain->data, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
}

size_t json_comment_length(const char *text)
{
    if (text[0] == '/' && text[1] == '/') {
        return strcspn(text, "\r\n");
    }
    const char *end = text[0] == '/' && text[1] == '*' ? strstr(text + 2, "*/") : NULL;
    return end ? (size_t)(end + 2 - text) : 0;
}

size_t json_quoted_length(const char *text)
{
    const char *at = text + 1;
    while (*at && *at != '"') {
        at += at[0] == '\\' && at[1] ? 2 : 1;
    }
    return (size_t)(at - text) + (*at != '\0');
}

/* Overwrites with spaces, so that errors keep their line and column. */
static void blank_comments_and_trailing_commas(char *text)
{
    char *last_comma = NULL;
    bool after_value = false;
    while (*text) {
        for (size_t i = json_comment_length(text); i-- > 0;) {
            text[i] = text[i] == '\n' ? '\n' : ' ';
        }
        if (!strchr(" \t\r\n", *text)) {
            if (last_comma && (*text == '}' || *text == ']')) {
                *last_comma = ' ';
            }
            last_comma = *text == ',' && after_value ? text : NULL;
            after_value = !strchr("[{,:", *text);
        }
        text += *text == '"' ? json_quoted_length(text) : 1;
    }
}

/* By what jansson's message holds. It quotes a stray character as it is, even one that cannot be
 * seen. */
static const char *advice_for(const json_error_t *problem)
{
    static const char *const slips[][2] = {
        {"unable to decode byte", "; save the file as UTF-8"},
        {"invalid escape", "; in a path, write / or \\\\ for each \\"},
        {"near '\u201C'", "; use straight quotes"},
        {"near '\u201D'", "; use straight quotes"},
        {"near '''", "; use double quotes"},
        {"near '\u00A0'", "; that is a no-break space, so type a plain one"},
        {"near '\u3000'", "; that is a full-width space, so type a plain one"},
    };
    for (size_t i = 0; i < COUNT_OF(slips); i++) {
        if (strstr(problem->text, slips[i][0])) {
            return slips[i][1];
        }
    }
    return json_error_code(problem) == json_error_premature_end_of_input ? "; is the file cut off?"
                                                                         : "";
}

static void fail_parsing(const json_error_t *problem, const char *name, fln_error *error)
{
    if (json_error_code(problem) == json_error_out_of_memory) {
        fail_memory(error);
        return;
    }
    const char *cause = json_error_code(problem) == json_error_null_character
                            ? "a text holds \\u0000; take it out"
                            : problem->text;
    fail(error, FLN_ERROR_FORMAT, "%s: line %d, column %d: not valid JSON: %s%s", name,
         problem->line, problem->column, cause, advice_for(problem));
}

json_t *json_read_lenient(const fln_context *context, const char *text, size_t size,
                          const char *name, fln_error *error)
{
    SCRATCH_BUFFER(plain, context);
    char *start = json_as_utf8(&plain, text, size);
    if (!start) {
        fail_memory(error);
        return NULL;
    }
    const size_t mark = (size_t)(start - plain.data);
    blank_comments_and_trailing_commas(start);
    if (strspn(start, " \t\r\n") == plain.size - mark) {
        fail(error, FLN_ERROR_FORMAT, "%s: the file is empty; it must hold JSON", name);
        return NULL;
    }
    json_error_t problem;
    json_t *value = json_read_strict(start, plain.size - mark, &problem);
    if (!value) {
        fail_parsing(&problem, name, error);
    }
    return value;
}
