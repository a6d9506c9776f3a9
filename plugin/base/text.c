#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <utf8proc.h>

enum { MAX_COMPARED = 96, FOLDED_BYTES = MAX_COMPARED + 4 };

/* In lower case, and with forms such as the full-width letters of a Japanese keyboard made plain.
 */
static size_t fold(const char *text, char folded[FOLDED_BYTES])
{
    size_t length = 0;
    while (*text && length < MAX_COMPARED) {
        const int32_t character = (int32_t)utf8_next(&text);
        int32_t plain = 0;
        const bool is_one =
            utf8proc_decompose_char(character, &plain, 1, UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT,
                                    NULL) == 1;
        length += (size_t)utf8proc_encode_char(utf8proc_tolower(is_one ? plain : character),
                                               (uint8_t *)folded + length);
    }
    return length < MAX_COMPARED ? length : MAX_COMPARED;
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

static bool contains_any_case(const char *text, const char *part)
{
    const size_t length = strlen(part);
    while (*text && strncasecmp(text, part, length) != 0) {
        text++;
    }
    return *text != '\0';
}

void suggestion_offer(suggestion *nearest, const char *candidate)
{
    char wanted[FOLDED_BYTES];
    char offered[FOLDED_BYTES] = {0};
    const size_t wanted_length = fold(nearest->wanted, wanted);
    const size_t length = fold(candidate, offered);
    size_t distance = edit_distance(wanted, wanted_length, offered, length);
    if (distance > 1 + wanted_length / 3) {
        /* A candidate that contains the word ("mixamorig:Hips" for "Hips") ranks after near
         * spellings. */
        const bool contained =
            least(wanted_length, length) >= 3 && (contains_any_case(candidate, nearest->wanted) ||
                                                  contains_any_case(nearest->wanted, candidate));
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
            utf8_next(&text);
        } else if (any_case ? tolower((unsigned char)*pattern) == tolower((unsigned char)*text)
                            : *pattern == *text) {
            pattern++;
            text++;
        } else if (after_star) {
            pattern = after_star;
            utf8_next(&retry);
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

size_t utf8_length(const char *text)
{
    int32_t character = 0;
    const ptrdiff_t length =
        utf8proc_iterate((const uint8_t *)text, (ptrdiff_t)strnlen(text, 4), &character);
    return length > 0 ? (size_t)length : 0;
}

uint32_t utf8_next(const char **text)
{
    int32_t character = 0;
    const ptrdiff_t length =
        utf8proc_iterate((const uint8_t *)*text, (ptrdiff_t)strnlen(*text, 4), &character);
    *text += length > 0 ? length : 1;
    return length > 0 ? (uint32_t)character : '?';
}

bool utf8_is_valid(const char *text)
{
    while (*text && utf8_length(text) > 0) {
        text += utf8_length(text);
    }
    return !*text;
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
