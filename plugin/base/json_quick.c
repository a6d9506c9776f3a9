/* Reads well-formed JSON into jansson's values. Its own reader takes half the time of baking a glTF
 * file with many clips; and if memory runs out it drops a character of a long token, or crashes.
 * It is left only what is damaged or very unusual, for the sake of its messages. */
#include "base/json.h"

#include "base/json_scalar.h"

#include <string.h>

enum {
    MAX_DEPTH = 64,
    RECENT_SCALARS = 256,
    RECENT_TARGETS = 1024,
    MAX_TARGET_LENGTH = 128,
    MAX_KEY_LENGTH = 256,
    HASHED_LENGTH = 40
};

typedef struct token {
    const char *start;
    size_t length;
} token;

/* The tree holds the value for as long as reading goes on. */
typedef struct recent {
    token text;
    json_t *value;
} recent;

/* Most scalars repeat, as channels' targets do from clip to clip, and one value can stand for them
 * all. */
typedef struct shared_values {
    recent scalars[RECENT_SCALARS];
    recent targets[RECENT_TARGETS];
} shared_values;

typedef struct reader {
    const char *at;
    const char *end;
    const char *const *unread;
    shared_values *shared; /* NULL: each value is its own */
    bool skipping;         /* within an unread array */
    int open_extras;       /* how many "extras" members hold this place */
    bool out_of_memory;
} reader;

/* For a value that can fail to be made only so. */
static json_t *made(reader *text, json_t *value)
{
    text->out_of_memory |= !value;
    return value;
}

static bool is_space(char letter)
{
    return letter == ' ' || letter == '\n' || letter == '\r' || letter == '\t';
}

/* The next character that is not space, or 0. */
static char peek(reader *text)
{
    while (text->at < text->end && is_space(*text->at)) {
        text->at++;
    }
    return text->at < text->end ? *text->at : '\0';
}

static bool accept(reader *text, char wanted)
{
    const bool found = peek(text) == wanted;
    text->at += found;
    return found;
}

/* With its quotes. `plain` says that it is printable ASCII with no escape. */
static token take_string(reader *text, bool *plain)
{
    const char *start = text->at;
    const char *at = start + 1;
    for (*plain = true; at < text->end && *at != '"'; at++) {
        if (*at == '\\' || (unsigned char)(*at - ' ') > '~' - ' ') {
            *plain = false;
            at += *at == '\\' && at + 1 < text->end;
        }
    }
    *plain &= at < text->end;
    text->at = at + (at < text->end);
    return (token){start, (size_t)(text->at - start)};
}

static token take_word(reader *text)
{
    const char *start = text->at;
    while (text->at < text->end && *text->at != ',' && *text->at != '}' && *text->at != ']' &&
           !is_space(*text->at)) {
        text->at++;
    }
    return (token){start, (size_t)(text->at - start)};
}

static size_t hash_of(token word)
{
    uint32_t hash = 0;
    for (size_t i = 0; i < word.length && i < HASHED_LENGTH; i++) {
        hash = hash * 31 + (unsigned char)word.start[i];
    }
    return hash;
}

static bool holds(const recent *known, token word)
{
    return known->value && known->text.length == word.length &&
           memcmp(known->text.start, word.start, word.length) == 0;
}

static json_t *as_unread(reader *text, token word)
{
    /* The byte before the token makes room for the mark. */
    json_t *kept = json_stringn_nocheck(word.start - 1, word.length + 1);
    if (kept) {
        *(char *)json_string_value(kept) = JSON_UNREAD_MARK;
    }
    return made(text, kept);
}

/* What exporters write and jansson cannot hold: NaN, Infinity, an integer past 64 bits, or a string
 * that is not valid Unicode. */
static bool is_foreign_scalar(token word)
{
    return word.length > 0 && word.start[0] != '\0' && strchr("\"NI-0123456789", word.start[0]);
}

static json_t *read_scalar(reader *text)
{
    bool plain = false;
    const token word = peek(text) == '"' ? take_string(text, &plain) : take_word(text);
    recent *known =
        text->shared ? &text->shared->scalars[hash_of(word) % RECENT_SCALARS] : &(recent){0};
    if (holds(known, word)) {
        return json_incref(known->value);
    }
    *known =
        (recent){word, plain ? made(text, json_stringn_nocheck(word.start + 1, word.length - 2))
                             : json_scalar_read(word.start, word.length, &text->out_of_memory)};
    const bool stays_text =
        !known->value && !text->out_of_memory && text->open_extras > 0 && is_foreign_scalar(word);
    return stays_text ? as_unread(text, word) : known->value;
}

static json_t *keep_unread(reader *text)
{
    const char *start = text->at;
    size_t open = 0;
    do {
        bool plain = false;
        if (*text->at == '"') {
            take_string(text, &plain);
        } else {
            open += (size_t)(*text->at == '{') - (size_t)(*text->at == '}');
            text->at++;
        }
    } while (open > 0 && text->at < text->end);
    return as_unread(text, (token){start, (size_t)(text->at - start)});
}

static bool stays_unread(const reader *text, const char *name)
{
    for (size_t i = 0; text->unread && text->unread[i]; i++) {
        if (strcmp(text->unread[i], name) == 0) {
            return true;
        }
    }
    return false;
}

static json_t *read_value(reader *text, int depth);

static json_t *read_target(reader *text, int depth)
{
    const char *start = text->at;
    const size_t left = (size_t)(text->end - start);
    const char *brace = memchr(start, '}', left < MAX_TARGET_LENGTH ? left : MAX_TARGET_LENGTH);
    if (!brace || !text->shared) {
        return read_value(text, depth);
    }
    const token whole = {start, (size_t)(brace + 1 - start)};
    recent *known = &text->shared->targets[hash_of(whole) % RECENT_TARGETS];
    if (holds(known, whole)) {
        text->at = brace + 1;
        return json_incref(known->value);
    }
    json_t *target = read_value(text, depth);
    if (text->at == brace + 1) {
        *known = (recent){whole, target};
    }
    return target;
}

static bool read_named_value(reader *text, json_t *owner, const char *name, int depth)
{
    const char opener = peek(text);
    text->skipping = opener == '[' && stays_unread(text, name);
    const bool is_extras = text->shared && strcmp(name, "extras") == 0;
    text->open_extras += is_extras;
    json_t *value = opener == '{' && strcmp(name, "target") == 0 ? read_target(text, depth)
                                                                 : read_value(text, depth);
    text->open_extras -= is_extras;
    const size_t before = json_object_size(owner);
    text->out_of_memory |= value && json_object_set_new_nocheck(owner, name, value) != 0;
    /* A repeated key frees a value that may still be listed as recent, so reading must stop. */
    return json_object_size(owner) > before;
}

static bool read_member(reader *text, json_t *owner, int depth)
{
    bool plain = false;
    if (peek(text) != '"') {
        return false;
    }
    const token key = take_string(text, &plain);
    if (!accept(text, ':')) {
        return false;
    }
    char name[MAX_KEY_LENGTH];
    if (!plain || key.length > sizeof name) {
        json_auto_t *decoded = json_scalar_read(key.start, key.length, &text->out_of_memory);
        return decoded && read_named_value(text, owner, json_string_value(decoded), depth);
    }
    memcpy(name, key.start + 1, key.length - 2);
    name[key.length - 2] = '\0';
    return read_named_value(text, owner, name, depth);
}

static bool read_item(reader *text, json_t *list, int depth)
{
    json_t *item = read_value(text, depth);
    text->out_of_memory |= item && json_array_append_new(list, item) != 0;
    return item && !text->out_of_memory;
}

static json_t *read_value(reader *text, int depth)
{
    if (text->skipping && peek(text) == '{') {
        return keep_unread(text);
    }
    const bool is_object = accept(text, '{');
    if (!is_object && !accept(text, '[')) {
        return read_scalar(text);
    }
    const char closer = is_object ? '}' : ']';
    json_t *container =
        depth == MAX_DEPTH ? NULL : made(text, is_object ? json_object() : json_array());
    if (!container || accept(text, closer)) {
        return container;
    }
    bool read = false;
    do {
        read = is_object ? read_member(text, container, depth + 1)
                         : read_item(text, container, depth + 1);
    } while (read && accept(text, ','));
    text->skipping = false;
    if (read && accept(text, closer)) {
        return container;
    }
    json_decref(container);
    return NULL;
}

/* jansson keeps an error's code in the last byte of its text. */
static void note_no_memory(json_error_t *fault)
{
    *fault = (json_error_t){.text = "out of memory"};
    fault->text[JSON_ERROR_TEXT_LENGTH - 1] = json_error_out_of_memory;
}

static json_t *read_whole(reader *text, size_t flags, json_error_t *fault)
{
    const char *start = text->at;
    const bool may_start = (flags & JSON_DECODE_ANY) || peek(text) == '{';
    json_t *root = may_start ? read_value(text, 0) : NULL;
    if (root && !peek(text) && text->at == text->end) {
        return root;
    }
    json_decref(root);
    json_error_t unused;
    fault = fault ? fault : &unused;
    root =
        text->out_of_memory ? NULL : json_loadb(start, (size_t)(text->end - start), flags, fault);
    /* jansson gives no reason for most failed allocations. */
    if (!root && (text->out_of_memory || !fault->text[0])) {
        note_no_memory(fault);
    }
    return root;
}

json_t *json_read_strict(const char *text, size_t size, json_error_t *fault)
{
    return read_whole(&(reader){text, text + size}, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES,
                      fault);
}

json_t *json_from_text(const char *text)
{
    return json_read_strict(text, strlen(text), NULL);
}

json_t *json_read_quickly(const char *text, size_t size, const char *const *unread,
                          json_error_t *fault)
{
    shared_values shared = {0};
    return read_whole(&(reader){text, text + size, unread, &shared}, JSON_ALLOW_NUL, fault);
}

json_t *json_read_item(json_t *array, size_t index)
{
    json_t *item = json_array_get(array, index);
    const char *text = json_string_value(item);
    if (text && text[0] == JSON_UNREAD_MARK) {
        item = json_read_quickly(text + 1, json_string_length(item) - 1, NULL, NULL);
        return json_array_set_new(array, index, item) == 0 ? item : NULL;
    }
    return item;
}
