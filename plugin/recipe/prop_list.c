#include "recipe/prop_list.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>

prop_name prop_name_of(const prop_settings *settings)
{
    const bool is_given = settings->name && *settings->name;
    const char *start = is_given ? settings->name : settings->file;
    for (const char *letter = start; !is_given && *letter; letter++) {
        start = *letter == '/' || *letter == '\\' ? letter + 1 : start;
    }
    const char *dot = is_given ? NULL : strrchr(start, '.');
    prop_name name;
    snprintf(name.text, sizeof name.text, "%.*s",
             (int)(dot && dot != start ? (size_t)(dot - start) : strlen(start)), start);
    utf8_mend(name.text);
    return name;
}
