/* Finds the value that each comment describes. The text is known to be valid. */
#include "recipe/comments.h"

#include "base/encoding.h"
#include "base/json.h"

#include <string.h>

#define SPACES " \t\r\n"

typedef struct scanner {
    const char *at;
    const char *end;
    bool failed;
} scanner;

/* Takes the comments up to the next value or mark; with `spaces` that hold no line break, only
 * those that start on this line. A comment's bytes are kept whatever their encoding. */
static void take_comments(scanner *scan, const char *spaces, json_t **node, const char *place)
{
    for (;;) {
        const char *start = scan->at + strspn(scan->at, spaces);
        const size_t length = json_comment_length(start);
        scan->at = start + length;
        if (length == 0) {
            return;
        }
        scan->failed |= json_array_append_new(comments_part(node, place, json_array),
                                              json_stringn_nocheck(start, length)) != 0;
    }
}

/* Whether another value starts on this line, so that a comment before it is that value's. */
static bool value_follows(const char *at)
{
    at += strspn(at, " \t");
    while (json_comment_length(at) > 0) {
        at += json_comment_length(at);
        at += strspn(at, " \t");
    }
    return !strchr("\r\n]}", *at);
}

static void take_rest_of_line(scanner *scan, json_t **node, const char *place)
{
    if (!value_follows(scan->at)) {
        take_comments(scan, " \t", node, place);
    }
}

static void scan_value(scanner *scan, json_t **node);

/* Scans a member or an item and its comma, up to the end of that line. Takes `member`, which holds
 * the comments before it. */
static void scan_member(scanner *scan, bool has_key, size_t index, json_t *member, json_t **parent)
{
    const char *key = scan->at;
    const size_t key_length = has_key ? json_token_length(key, scan->end) : 0;
    scan->at += key_length;
    take_comments(scan, SPACES ":", &member, COMMENTS_BEFORE);
    scan_value(scan, &member);
    take_comments(scan, " \t", &member, COMMENTS_AFTER);
    if (*scan->at == ',') {
        scan->at++;
        take_rest_of_line(scan, &member, COMMENTS_AFTER);
    }
    if (member) {
        json_auto_t *name = has_key ? json_read_valid(key, key_length) : json_sprintf("%zu", index);
        scan->failed |= json_object_set_new(comments_part(parent, COMMENTS_MEMBERS, json_object),
                                            json_string_value(name), member) != 0;
    }
}

static void scan_value(scanner *scan, json_t **node)
{
    const char first = *scan->at;
    if (first != '{' && first != '[') {
        scan->at += json_token_length(scan->at, scan->end);
        return;
    }
    scan->at++;
    take_rest_of_line(scan, node, COMMENTS_OPEN);
    for (size_t index = 0;; index++) {
        json_t *member = NULL;
        take_comments(scan, SPACES ",", &member, COMMENTS_BEFORE);
        if (*scan->at == '}' || *scan->at == ']') {
            scan->at++;
            scan->failed |=
                member && !comments_gather(member, comments_part(node, COMMENTS_END, json_array));
            json_decref(member);
            return;
        }
        scan_member(scan, first == '{', index, member, node);
    }
}

json_t *comments_read(const fln_context *context, const char *text, size_t size, fln_error *error)
{
    SCRATCH_ARENA(scratch, context);
    const decoded_text decoded = text_from_bytes(&scratch, text, size);
    const char *plain = arena_format(&scratch, "%.*s", (int)decoded.size, decoded.bytes);
    scanner scan = {0};
    if (!scratch.failed) {
        scan = (scanner){plain + decoded.mark_size, plain + decoded.size};
    }
    json_t *root = json_object();
    scan.failed = !root;
    if (scan.at) {
        take_comments(&scan, SPACES, &root, COMMENTS_BEFORE);
        scan_value(&scan, &root);
        take_comments(&scan, SPACES, &root, COMMENTS_AFTER);
    }
    if (!scan.at || scan.failed || !root) {
        json_decref(root);
        fail_memory(error);
        return NULL;
    }
    return root;
}
