/* jansson 2.14 does not check that its buffer for a token could grow: it drops a character, or
 * reads past the end. That buffer never shrinks. So jansson is given ["    ",TEXT], where the blank
 * string is longer than any token of TEXT, and all growth happens where a failure can be seen. */
#include "base/json.h"

#include <errno.h>
#include <string.h>

enum { OPENING, BLANKS, CLOSING_QUOTE, TEXT, CLOSING, PIECE_COUNT };

typedef struct padded_text {
    struct {
        const char *bytes; /* NULL for blanks */
        size_t size;
    } pieces[PIECE_COUNT];
    size_t piece;
    size_t offset;
} padded_text;

static bool can_allocate(size_t size)
{
    json_malloc_t allocate = NULL;
    json_free_t release = NULL;
    json_get_alloc_funcs(&allocate, &release);
    void *block = allocate(size);
    if (block) {
        release(block);
    }
    return block != NULL;
}

static size_t read_piece(void *out, size_t room, void *user)
{
    padded_text *text = user;
    /* A buffer that could not grow would lose the closing quote. */
    if (text->piece == PIECE_COUNT ||
        (text->piece == CLOSING_QUOTE && !can_allocate(2 * text->pieces[BLANKS].size))) {
        return 0;
    }
    const char *bytes = text->pieces[text->piece].bytes;
    const size_t left = text->pieces[text->piece].size - text->offset;
    const size_t size = left < room ? left : room;
    bytes ? memcpy(out, bytes + text->offset, size) : memset(out, ' ', size);
    text->offset = size < left ? text->offset + size : 0;
    text->piece += size == left;
    return size;
}

static bool is_escaped(const char *quote)
{
    size_t slashes = 0;
    while (*--quote == '\\') {
        slashes++;
    }
    return slashes % 2 == 1;
}

size_t json_token_length(const char *text, const char *end)
{
    static const bool ends_word[256] = {[','] = true, [':'] = true, ['['] = true, [']'] = true,
                                        ['{'] = true, ['}'] = true, ['"'] = true, ['/'] = true};
    const char *at = text;
    if (*at == '"') {
        do {
            at = memchr(at + 1, '"', (size_t)(end - at - 1));
        } while (at && is_escaped(at));
        return (size_t)((at ? at + 1 : end) - text);
    }
    while (at < end && (unsigned char)*at > ' ' && !ends_word[(unsigned char)*at]) {
        at++;
    }
    return at > text ? (size_t)(at - text) : 1;
}

json_t *json_read_strict(const char *text, size_t size, size_t flags, bool *out_of_memory,
                         json_error_t *fault)
{
    size_t longest = 0;
    for (size_t at = 0, length = 0; at < size; at += length) {
        length = json_token_length(text + at, text + size);
        longest = length > longest ? length : longest;
    }
    /* Odd, as the buffer grows at even lengths, and the closing quote must not be the cause. */
    const size_t blanks = (longest + 4) | 1;
    padded_text padded = {{{"[\"", 2}, {NULL, blanks}, {"\",", 2}, {text, size}, {"]", 1}}};
    errno = 0;
    json_auto_t *pair = json_load_callback(read_piece, &padded, flags, NULL);
    *out_of_memory = pair ? json_string_length(json_array_get(pair, 0)) < blanks : errno == ENOMEM;
    if (*out_of_memory) {
        return NULL;
    }
    if (json_array_size(pair) == 2) {
        return json_incref(json_array_get(pair, 1));
    }
    /* Once more, for a message about the text alone. */
    return fault ? json_loadb(text, size, flags | JSON_DECODE_ANY, fault) : NULL;
}

json_t *json_read_valid(const char *text, size_t size)
{
    return json_read_strict(text, size, 0, &(bool){false}, NULL);
}

json_t *json_from_text(const char *text)
{
    return json_read_valid(text, strlen(text));
}
