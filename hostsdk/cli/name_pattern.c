#include "cli/name_pattern.h"

#include <glib.h>
#include <string.h>

/* A byte that is not UTF-8 counts as one character. */
static gunichar take_letter(const char **text)
{
    const gunichar letter = g_utf8_get_char_validated(*text, -1);
    if (letter < 0x80 || letter > 0x10FFFF) {
        return (guchar)g_ascii_tolower(*(*text)++);
    }
    *text = g_utf8_next_char(*text);
    return letter;
}

/* Steps over one character of the pattern, or one set. A bracket that is not closed is plain. */
static bool take_match(const char **pattern, gunichar letter)
{
    const bool is_negated = **pattern == '[' && ((*pattern)[1] == '!' || (*pattern)[1] == '^');
    const char *at = *pattern + 1 + is_negated;
    const char *end = **pattern == '[' && *at ? strchr(at + 1, ']') : NULL;
    if (!end) {
        const gunichar wanted = take_letter(pattern);
        return wanted == '?' || wanted == letter;
    }
    bool is_in_set = false;
    while (at < end) {
        const gunichar first = take_letter(&at);
        const bool is_range = *at == '-' && at + 1 < end;
        at += is_range;
        const gunichar last = is_range ? take_letter(&at) : first;
        is_in_set |= letter >= first && letter <= last;
    }
    *pattern = end + 1;
    return is_in_set != is_negated;
}

static bool matches_plain(const char *pattern, const char *name)
{
    const char *after_star = NULL;
    const char *retry = NULL;
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = name;
        } else if (!*pattern || !take_match(&pattern, take_letter(&name))) {
            if (!after_star) {
                return false;
            }
            take_letter(&retry);
            pattern = after_star;
            name = retry;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}

bool name_matches(const char *pattern, const char *name, bool has_list)
{
    if (name[0] == '.' && pattern[0] != '.') {
        return false;
    }
    const char *list = has_list ? strstr(pattern, "@(") : NULL;
    if (!list) {
        return matches_plain(pattern, name);
    }
    bool matches = false;
    for (const char *item = list + strlen("@("); *item && !matches;) {
        const int length = (int)strcspn(item, "|)");
        g_autofree char *one =
            g_strdup_printf("%.*s%.*s", (int)(list - pattern), pattern, length, item);
        matches = matches_plain(one, name);
        item += length + 1;
    }
    return matches;
}
