#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_COMPARED = 96 };

/* In lower case, and with the full-width letters and digits of a Japanese keyboard as ASCII. */
static size_t fold(const char *text, char folded[MAX_COMPARED])
{
    const unsigned char *at = (const unsigned char *)text;
    size_t length = 0;
    while (*at && length < MAX_COMPARED) {
        const bool is_wide = at[0] == 0xEF && (at[1] == 0xBC || at[1] == 0xBD) && at[2] >= 0x80;
        const int letter = is_wide ? ' ' + (at[1] - 0xBC) * 64 + (at[2] - 0x80) : at[0];
        folded[length++] = (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
        at += is_wide ? 3 : 1;
    }
    return length;
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, changes and swaps of neighbours. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t rows[3][MAX_COMPARED + 1] = {0};
    for (size_t i = 0; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        const size_t *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            const size_t changed = above[j - 1] + (a[i - 1] != b[j - 1]);
            row[j] = least(changed, least(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                row[j] = least(row[j], two_above[j - 2] + 1);
            }
        }
    }
    return rows[a_length % 3][b_length];
}

void suggestion_offer(suggestion *nearest, const char *candidate)
{
    char wanted[MAX_COMPARED];
    char offered[MAX_COMPARED] = {0};
    const size_t wanted_length = fold(nearest->wanted, wanted);
    const size_t length = fold(candidate, offered);
    size_t distance = edit_distance(wanted, wanted_length, offered, length);
    if (distance > 1 + wanted_length / 3) {
        /* "Hips" for "mixamorig:Hips" is worth saying, but after any near spelling. */
        const bool contained =
            least(wanted_length, length) >= 3 &&
            (strcasestr(candidate, nearest->wanted) || strcasestr(nearest->wanted, candidate));
        if (!contained) {
            return;
        }
        distance += MAX_COMPARED;
    }
    if (!nearest->best || distance < nearest->distance) {
        nearest->best = candidate;
        nearest->distance = distance;
    }
}

const char *suggestion_hint(suggestion *nearest)
{
    if (!nearest->best) {
        return "";
    }
    snprintf(nearest->hint, sizeof nearest->hint, "; did you mean \"%.128s\"?", nearest->best);
    return nearest->hint;
}

static const char *next_character(const char *text)
{
    const size_t length = utf8_length(text);
    return text + (length ? length : 1);
}

static int lower_case(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static bool matches(const char *pattern, const char *text, bool any_case)
{
    const char *after_star = NULL;
    const char *retry = NULL;
    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = text;
        } else if (*pattern == '?') {
            pattern++;
            text = next_character(text);
        } else if (any_case ? lower_case(*pattern) == lower_case(*text) : *pattern == *text) {
            pattern++;
            text++;
        } else if (after_star) {
            pattern = after_star;
            retry = next_character(retry);
            text = retry;
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}

bool text_matches(const char *pattern, const char *text)
{
    return matches(pattern, text, false);
}

bool text_matches_any_case(const char *pattern, const char *text)
{
    return matches(pattern, text, true);
}

bool text_is_pattern(const char *text)
{
    return strpbrk(text, "*?") != NULL;
}

int text_compare_naturally(const char *first, const char *second)
{
    char *a = (char *)first;
    char *b = (char *)second;
    while (*a || *b) {
        const bool numbers = isdigit((unsigned char)*a) && isdigit((unsigned char)*b);
        const unsigned long long left = numbers ? strtoull(a, &a, 10) : (unsigned char)*a++;
        const unsigned long long right = numbers ? strtoull(b, &b, 10) : (unsigned char)*b++;
        if (left != right) {
            return left < right ? -1 : 1;
        }
    }
    return 0;
}

/* The character's length as utf8_length gives it. If that is 0, `character` is its first byte. */
static size_t utf8_decode(const char *text, uint32_t *character)
{
    const unsigned char *bytes = (const unsigned char *)text;
    *character = bytes[0];
    if (bytes[0] < 0x80) {
        return 1;
    }
    if (bytes[0] < 0xC2 || bytes[0] > 0xF4) {
        return 0;
    }
    const size_t length = bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    uint32_t point = bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            return 0;
        }
        point = point << 6 | (bytes[i] & 0x3FU);
    }
    const bool overlong = (length == 3 && point < 0x800) || (length == 4 && point < 0x10000);
    const bool surrogate = point >= 0xD800 && point <= 0xDFFF;
    if (overlong || surrogate || point > 0x10FFFF) {
        return 0;
    }
    *character = point;
    return length;
}

size_t utf8_length(const char *text)
{
    uint32_t character = 0;
    return utf8_decode(text, &character);
}

uint32_t utf8_next(const char **text)
{
    uint32_t character = 0;
    const size_t length = utf8_decode(*text, &character);
    *text += length ? length : 1;
    return character;
}

char *utf8_put(char *at, uint32_t character)
{
    static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    const int more = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    *at++ = (char)(leads[more] | character >> 6 * more);
    for (int i = more; i-- > 0;) {
        *at++ = (char)(0x80 | (character >> 6 * i & 0x3F));
    }
    return at;
}

void utf8_mend(char *text)
{
    while (*text) {
        if (utf8_length(text) == 0) {
            *text = '?';
        }
        text += utf8_length(text);
    }
}

char *text_copy(arena *memory, const char *text)
{
    char *copy = arena_string(memory, text ? text : "");
    if (copy) {
        utf8_mend(copy);
    }
    return copy;
}
