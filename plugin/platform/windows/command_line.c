#include "platform/windows/command_line.h"

#include <string.h>

/* Backslashes are doubled only before a quote. Needs room for twice the word and two quotes. */
static char *write_quoted(char *to, const char *word)
{
    *to++ = '"';
    for (; *word; word++) {
        const char after_backslashes = word[strspn(word, "\\")];
        if (after_backslashes == '"' || after_backslashes == '\0') {
            *to++ = '\\';
        }
        *to++ = *word;
    }
    *to++ = '"';
    return to;
}

bool command_line_join(const char *const *arguments, char *line, size_t size)
{
    for (char *end = line; *arguments; arguments++) {
        if (2 * strlen(*arguments) + sizeof "\"\"" > size - (size_t)(end - line)) {
            return false;
        }
        end = write_quoted(end, *arguments);
        *end++ = arguments[1] ? ' ' : '\0';
    }
    return true;
}
