#include "recipe/comments.h"

#include "base/json.h"

#include <string.h>

enum { LINE_WIDTH = 100 };
/* Of a chain or a collider. */
enum { PACKED_DEPTH = 2 };

static void start_line(buffer *text, int depth)
{
    buffer_format(text, "\n%*s", depth * JSON_INDENT_WIDTH, "");
}

static void write_on_this_line(buffer *text, const json_t *node, const char *place)
{
    const json_t *comments = json_object_get(node, place);
    for (size_t i = 0; i < json_array_size(comments); i++) {
        buffer_format(text, " %s", json_string_value(json_array_get(comments, i)));
    }
}

static void write_on_own_lines(buffer *text, const json_t *node, const char *place, int depth)
{
    const json_t *comments = json_object_get(node, place);
    for (size_t i = 0; i < json_array_size(comments); i++) {
        if (text->size > 0) {
            start_line(text, depth);
        }
        buffer_text(text, json_string_value(json_array_get(comments, i)));
    }
}

static bool has_comments_inside(const json_t *node)
{
    return json_object_size(json_object_get(node, COMMENTS_MEMBERS)) > 0 ||
           json_array_size(json_object_get(node, COMMENTS_OPEN)) > 0 ||
           json_array_size(json_object_get(node, COMMENTS_END)) > 0;
}

/* `key` is NULL in a list. */
static void write_key(buffer *text, const char *key)
{
    if (key) {
        json_auto_t *name = json_string(key);
        json_write(text, name, JSON_ONE_LINE);
        buffer_text(text, ": ");
    }
}

/* Writes the value whether it fits or not. */
static bool fits_on_this_line(buffer *text, const json_t *value)
{
    size_t line_start = text->size;
    while (line_start > 0 && text->data[line_start - 1] != '\n') {
        line_start--;
    }
    json_write(text, value, JSON_ONE_LINE);
    return text->size - line_start < LINE_WIDTH;
}

/* False, with nothing written, for a list or an object that is too long for the line. */
static bool write_on_one_line(buffer *text, const json_t *value)
{
    const size_t start = text->size;
    const bool can_break = json_array_size(value) > 0 || json_object_size(value) > 0;
    const bool stays = fits_on_this_line(text, value) || !can_break;
    text->size = stays ? text->size : start;
    return stays;
}

/* Fills each line with as many members as fit. Objects in a list start lines of their own. */
static void write_packed(buffer *text, const json_t *value, size_t indent)
{
    const bool is_object = json_is_object(value);
    const size_t count = is_object ? json_object_size(value) : json_array_size(value);
    void *member = json_object_iter((json_t *)value);
    buffer_text(text, is_object ? "{" : "[");
    bool may_follow = true;
    for (size_t i = 0; i < count; i++) {
        const char *key = json_object_iter_key(member);
        const json_t *inner = key ? json_object_iter_value(member) : json_array_get(value, i);
        const bool stands_alone = !key && json_is_object(inner);
        const size_t start = text->size;
        buffer_text(text, i > 0 ? " " : "");
        write_key(text, key);
        if (!may_follow || stands_alone || !fits_on_this_line(text, inner)) {
            /* An object's first member stays beside its brace. */
            text->size = start;
            if (i > 0 || !key) {
                buffer_format(text, "\n%*s", (int)indent, "");
            }
            write_key(text, key);
            may_follow = write_on_one_line(text, inner);
            if (!may_follow) {
                write_packed(text, inner, indent + (stands_alone ? 1 : JSON_INDENT_WIDTH));
            }
        }
        may_follow &= !stands_alone;
        buffer_text(text, i + 1 < count ? "," : "");
        member = json_object_iter_next((json_t *)value, member);
    }
    buffer_text(text, is_object ? "}" : "]");
}

static void write_value(buffer *text, const json_t *value, const json_t *node, int depth)
{
    const bool is_object = json_is_object(value);
    const bool must_break = (is_object || json_is_array(value)) && has_comments_inside(node);
    if (!must_break && write_on_one_line(text, value)) {
        return;
    }
    if (!must_break && depth >= PACKED_DEPTH) {
        write_packed(text, value,
                     (size_t)depth * JSON_INDENT_WIDTH + (is_object ? 1 : JSON_INDENT_WIDTH));
        return;
    }
    const size_t count = is_object ? json_object_size(value) : json_array_size(value);
    void *member = json_object_iter((json_t *)value);
    buffer_text(text, is_object ? "{" : "[");
    write_on_this_line(text, node, COMMENTS_OPEN);
    for (size_t i = 0; i < count; i++) {
        const char *key = json_object_iter_key(member);
        const json_t *inner = key ? comments_of_member(node, key) : comments_of_item(node, i);
        write_on_own_lines(text, inner, COMMENTS_BEFORE, depth + 1);
        start_line(text, depth + 1);
        write_key(text, key);
        write_value(text, key ? json_object_iter_value(member) : json_array_get(value, i), inner,
                    depth + 1);
        buffer_text(text, i + 1 < count ? "," : "");
        write_on_this_line(text, inner, COMMENTS_AFTER);
        member = json_object_iter_next((json_t *)value, member);
    }
    write_on_own_lines(text, node, COMMENTS_END, depth + 1);
    start_line(text, depth);
    buffer_text(text, is_object ? "}" : "]");
}

void comments_write(buffer *text, const json_t *value, const json_t *comments)
{
    write_on_own_lines(text, comments, COMMENTS_BEFORE, 0);
    buffer_text(text, text->size > 0 ? "\n" : "");
    write_value(text, value, comments, 0);
    write_on_own_lines(text, comments, COMMENTS_AFTER, 0);
    buffer_text(text, "\n");
}
