/* jansson's own reader takes half the time of baking a glTF file with many clips. This one reads
 * the well-formed text that exporters write, and leaves all that is unusual to jansson. */
#include "base/json.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_DEPTH = 64,
    RECENT_SCALARS = 256,
    RECENT_TARGETS = 1024,
    MAX_TARGET_LENGTH = 128,
    MAX_KEY_LENGTH = 256,
    MAX_NUMBER_LENGTH = 40,
    MAX_WHOLE_DIGITS = 18
};

#define DIGITS "0123456789"

typedef struct token {
    const char *start;
    size_t length;
} token;

/* The tree holds the value for as long as reading goes on. */
typedef struct recent {
    token text;
    json_t *value;
} recent;

typedef struct reader {
    const char *at;
    const char *end;
    const char *const *unread;
    bool skipping; /* within one of those arrays */
    /* Most scalars repeat, as channels' targets do from clip to clip, and one value can stand for
     * them all. */
    recent scalars[RECENT_SCALARS];
    recent targets[RECENT_TARGETS];
} reader;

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

static json_t *ask_jansson(token word)
{
    return json_loadb(word.start, word.length, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
}

/* Reads -12 and -12.5; an exponent is unusual. */
static json_t *word_value(token word)
{
    char copy[MAX_NUMBER_LENGTH + 1] = "";
    memcpy(copy, word.start, word.length <= MAX_NUMBER_LENGTH ? word.length : 0);
    const char *digits = copy + (copy[0] == '-');
    const size_t whole = strspn(digits, DIGITS);
    const size_t fraction = digits[whole] == '.' ? strspn(digits + whole + 1, DIGITS) : 0;
    const char *end = digits + whole + (fraction ? fraction + 1 : 0);
    if (whole == 0 || whole > MAX_WHOLE_DIGITS || (whole > 1 && digits[0] == '0') ||
        end != copy + word.length) {
        return ask_jansson(word);
    }
    return fraction ? json_real(strtod(copy, NULL)) : json_integer(strtoll(copy, NULL, 10));
}

static size_t hash_of(token word)
{
    uint32_t hash = 0;
    for (size_t i = 0; i < word.length && i < MAX_NUMBER_LENGTH; i++) {
        hash = hash * 31 + (unsigned char)word.start[i];
    }
    return hash;
}

static bool holds(const recent *known, token word)
{
    return known->value && known->text.length == word.length &&
           memcmp(known->text.start, word.start, word.length) == 0;
}

static json_t *read_scalar(reader *text)
{
    bool plain = false;
    const token word = peek(text) == '"' ? take_string(text, &plain) : take_word(text);
    recent *known = &text->scalars[hash_of(word) % RECENT_SCALARS];
    if (holds(known, word)) {
        return json_incref(known->value);
    }
    *known = (recent){word, plain ? json_stringn_nocheck(word.start + 1, word.length - 2)
                                  : word_value(word)};
    return known->value;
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
    /* The byte before the object makes room for the mark. */
    json_t *kept = json_stringn_nocheck(start - 1, (size_t)(text->at - start) + 1);
    if (kept) {
        *(char *)json_string_value(kept) = JSON_UNREAD_MARK;
    }
    return kept;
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
    if (!brace) {
        return read_value(text, depth);
    }
    const token whole = {start, (size_t)(brace + 1 - start)};
    recent *known = &text->targets[hash_of(whole) % RECENT_TARGETS];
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

static bool read_member(reader *text, json_t *owner, int depth)
{
    bool plain = false;
    if (peek(text) != '"') {
        return false;
    }
    const token key = take_string(text, &plain);
    char name[MAX_KEY_LENGTH];
    if (!plain || key.length > sizeof name || !accept(text, ':')) {
        return false;
    }
    memcpy(name, key.start + 1, key.length - 2);
    name[key.length - 2] = '\0';
    const char opener = peek(text);
    text->skipping = opener == '[' && stays_unread(text, name);
    json_t *value = opener == '{' && strcmp(name, "target") == 0 ? read_target(text, depth)
                                                                 : read_value(text, depth);
    /* A repeated key frees a value that may still be listed as recent, so reading must stop. */
    const size_t before = json_object_size(owner);
    return json_object_set_new_nocheck(owner, name, value) == 0 && json_object_size(owner) > before;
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
    json_t *container = depth == MAX_DEPTH ? NULL : is_object ? json_object() : json_array();
    if (!container || accept(text, closer)) {
        return container;
    }
    bool read = false;
    do {
        read = is_object ? read_member(text, container, depth + 1)
                         : json_array_append_new(container, read_value(text, depth + 1)) == 0;
    } while (read && accept(text, ','));
    text->skipping = false;
    if (read && accept(text, closer)) {
        return container;
    }
    json_decref(container);
    return NULL;
}

json_t *json_read_quickly(const char *text, size_t size, const char *const *unread,
                          json_error_t *fault)
{
    reader input = {text, text + size, unread};
    json_t *root = peek(&input) == '{' ? read_value(&input, 0) : NULL;
    if (root && !peek(&input) && input.at == input.end) {
        return root;
    }
    json_decref(root);
    return json_loadb(text, size, JSON_ALLOW_NUL, fault);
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
