#include "base/json_scalar.h"

#include "base/text.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

enum { SHORT_TOKEN = 64, HIGH_SURROGATE = 0xD800, LOW_SURROGATE = 0xDC00, SURROGATE_COUNT = 0x400 };

/* The value of "\uXXXX", or 0. */
static uint32_t escaped_unit(const char *at)
{
    if (at[0] != '\\' || at[1] != 'u' || strspn(at + 2, DIGITS "abcdefABCDEF") < 4) {
        return 0;
    }
    return (uint32_t)strtoul((char[]){at[2], at[3], at[4], at[5], '\0'}, NULL, 16);
}

/* Moves `at` past the escape, and returns its character or 0. */
static uint32_t take_escape(const char **at)
{
    static const char letters[] = "\"\\/bfnrt";
    static const char meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = (*at)[1] ? strchr(letters, (*at)[1]) : NULL;
    if (letter) {
        *at += 2;
        return (uint32_t)meanings[letter - letters];
    }
    const uint32_t unit = escaped_unit(*at);
    *at += unit ? strlen("\\uXXXX") : 0;
    if (unit - HIGH_SURROGATE >= 2 * SURROGATE_COUNT) {
        return unit;
    }
    const uint32_t low = escaped_unit(*at) - LOW_SURROGATE;
    if (unit >= LOW_SURROGATE || low >= SURROGATE_COUNT) {
        return 0;
    }
    *at += strlen("\\uXXXX");
    return 0x10000 + (unit - HIGH_SURROGATE) * SURROGATE_COUNT + low;
}

/* Decodes in place, as no escape is shorter than what it stands for. */
static json_t *string_value(char *text, size_t length, bool *is_valid)
{
    const char *at = text + 1;
    char *end = text;
    while (*at != '"') {
        const size_t bytes = (unsigned char)*at < ' ' ? 0 : utf8_length(at);
        if (*at == '\\') {
            const uint32_t letter = take_escape(&at);
            if (letter == 0) {
                return NULL;
            }
            end = utf8_put(end, letter);
        } else if (bytes > 0) {
            memmove(end, at, bytes);
            end += bytes;
            at += bytes;
        } else {
            return NULL;
        }
    }
    *is_valid = at + 1 == text + length;
    return *is_valid ? json_stringn_nocheck(text, (size_t)(end - text)) : NULL;
}

static json_t *number_value(const char *text, size_t length, bool *is_valid)
{
    const char *digits = text + (text[0] == '-');
    const size_t whole = strspn(digits, DIGITS);
    const char *at = digits + whole;
    if (at[0] == '.' && strspn(at + 1, DIGITS) > 0) {
        at += 1 + strspn(at + 1, DIGITS);
    }
    if (at[0] == 'e' || at[0] == 'E') {
        const char *power = at + 1 + (at[1] == '+' || at[1] == '-');
        at = strspn(power, DIGITS) > 0 ? power + strspn(power, DIGITS) : at;
    }
    if (whole == 0 || (whole > 1 && digits[0] == '0') || at != text + length) {
        return NULL;
    }
    if (at == digits + whole) {
        errno = 0;
        const json_int_t integer = strtoll(text, NULL, 10);
        *is_valid = errno == 0;
        return *is_valid ? json_integer(integer) : NULL;
    }
    const double real = strtod(text, NULL);
    *is_valid = isfinite(real);
    return *is_valid ? json_real(real) : NULL;
}

static bool is_word(const char *text, size_t length, const char *word)
{
    return length == strlen(word) && memcmp(text, word, length) == 0;
}

json_t *json_scalar_read(const char *text, size_t length, bool *out_of_memory)
{
    if (is_word(text, length, "true") || is_word(text, length, "false")) {
        return json_boolean(text[0] == 't');
    }
    if (is_word(text, length, "null")) {
        return json_null();
    }
    /* A copy that ends in a zero byte. With no context at hand, a long one is a string's. */
    char room[SHORT_TOKEN];
    json_auto_t *holder = length < sizeof room ? NULL : json_stringn_nocheck(text, length);
    char *copy =
        length < sizeof room ? memcpy(room, text, length) : (char *)json_string_value(holder);
    if (!copy) {
        *out_of_memory = true;
        return NULL;
    }
    copy[length] = '\0';
    bool is_valid = false;
    json_t *value = copy[0] == '"' ? string_value(copy, length, &is_valid)
                                   : number_value(copy, length, &is_valid);
    *out_of_memory |= is_valid && !value;
    return value;
}

bool json_text_is_valid(const char *text)
{
    while (*text && utf8_length(text) > 0) {
        text += utf8_length(text);
    }
    return !*text;
}
