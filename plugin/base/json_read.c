#include "base/json.h"

#include "base/encoding.h"

#include <string.h>

size_t json_comment_length(const char *text)
{
    if (text[0] == '/' && text[1] == '/') {
        return strcspn(text, "\r\n");
    }
    const char *end = text[0] == '/' && text[1] == '*' ? strstr(text + 2, "*/") : NULL;
    return end ? (size_t)(end + 2 - text) : 0;
}

/* jansson reads neither. They become spaces, so that errors keep their line and column. */
static void blank_comments_and_trailing_commas(char *text, const char *end)
{
    char *last_comma = NULL;
    bool after_value = false;
    for (; text < end; text += json_token_length(text, end)) {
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
    const char *cause = json_error_code(problem) == json_error_null_character
                            ? "a text holds \\u0000; take it out"
                            : problem->text;
    fail(error, FLN_ERROR_FORMAT, "%s: line %d, column %d: not valid JSON: %s%s", name,
         problem->line, problem->column, cause, advice_for(problem));
}

json_t *json_read_lenient(const fln_context *context, const char *text, size_t size,
                          const char *name, fln_error *error)
{
    SCRATCH_ARENA(scratch, context);
    const decoded_text decoded = text_from_bytes(&scratch, text, size);
    size = decoded.size - decoded.mark_size;
    char *plain = ARENA_NEW(&scratch, char, size + 1);
    if (scratch.failed) {
        fail_memory(error);
        return NULL;
    }
    memcpy(plain, decoded.bytes + decoded.mark_size, size);
    if (memchr(plain, 0, size)) {
        fail(error, FLN_ERROR_FORMAT,
             "%s: the text has zero bytes, as UTF-16 with no byte order mark has; save the file as "
             "UTF-8",
             name);
        return NULL;
    }
    blank_comments_and_trailing_commas(plain, plain + size);
    if (strspn(plain, " \t\r\n") == size) {
        fail(error, FLN_ERROR_FORMAT, "%s: the file is empty; it must hold JSON", name);
        return NULL;
    }
    bool out_of_memory = false;
    json_error_t problem;
    json_t *value = json_read_strict(plain, size, JSON_REJECT_DUPLICATES, &out_of_memory, &problem);
    if (out_of_memory) {
        fail_memory(error);
    } else if (!value) {
        fail_parsing(&problem, name, error);
    }
    return value;
}
