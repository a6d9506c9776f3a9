#include "cli/path_template.h"

#include "cli/os.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef enum placeholder { NAME, MODEL, FOLDER, EXTENSION, CLIP, NO_PLACEHOLDER } placeholder;
static const char *const spellings[] = {"{name}", "{model}", "{folder}", "{ext}", "{clip}"};

typedef struct span {
    const char *start;
    size_t length;
} span;

path_text path_format(const char *format, ...)
{
    path_text path;
    va_list values;
    va_start(values, format);
    const int length = vsnprintf(path.text, sizeof path.text, format, values);
    va_end(values);
    if (length < 0 || (size_t)length >= sizeof path.text) {
        path.text[0] = '\0';
    }
    return path;
}

path_text path_tidy(const char *path)
{
    path_text tidy = path_format("%s", path);
    char *end = tidy.text;
    /* On Windows, the name of a server follows two slashes. */
    const char *last_leading = tidy.text + (G_DIR_SEPARATOR == '\\' && G_IS_DIR_SEPARATOR(*path));
    for (const char *at = tidy.text; *at; at++) {
        const bool is_slash = *at == '/' || *at == '\\';
        const bool starts_part = end == tidy.text || end[-1] == '/';
        if (starts_part && at[0] == '.' && (at[1] == '/' || at[1] == '\\')) {
            at++;
        } else if (!is_slash || !starts_part || at <= last_leading) {
            *end++ = is_slash ? '/' : *at;
        }
    }
    *end = '\0';
    return tidy;
}

bool paths_read_alike(const char *first, const char *second)
{
    g_autofree char *key = os_path_key(first);
    g_autofree char *other_key = os_path_key(second);
    return strcmp(key, other_key) == 0;
}

static placeholder placeholder_at(const char *text)
{
    placeholder which = 0;
    while (which < NO_PLACEHOLDER &&
           strncmp(text, spellings[which], strlen(spellings[which])) != 0) {
        which++;
    }
    return which;
}

const char *path_template_check(const char *text, bool allows_clip)
{
    for (text = strchr(text, '{'); text; text = strchr(text + 1, '{')) {
        const placeholder which = placeholder_at(text);
        if (which == NO_PLACEHOLDER || (which == CLIP && !allows_clip)) {
            return text;
        }
    }
    return NULL;
}

static span stem_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    const char *dot = strrchr(name, '.');
    return (span){name, dot && dot != name ? (size_t)(dot - name) : strlen(name)};
}

static span value_of(placeholder which, const placeholders *values)
{
    const span stem = stem_of(values->source);
    const char *folder = values->source + values->source_root;
    const char *ending = stem.start + stem.length;
    const char *clip = !values->clip ? spellings[CLIP] : values->clip[0] ? values->clip : "_";
    switch (which) {
    case MODEL:
        return stem_of(values->model);
    case FOLDER:
        return folder < stem.start ? (span){folder, (size_t)(stem.start - folder) - 1}
                                   : (span){".", 1};
    case EXTENSION:
        return *ending ? (span){ending + 1, strlen(ending + 1)} : (span){"", 0};
    case CLIP:
        return (span){clip, strlen(clip)};
    default:
        return stem;
    }
}

/* A clip's name is untrusted. It must not lead into another folder or hold a frame-number mark, and
 * it must be a valid file name on Windows too. */
static void sanitize_name(char *name, size_t length)
{
    for (size_t index = 0; index < length; index++) {
        const bool hides = index == 0 && name[0] == '.';
        if (hides || (unsigned char)name[index] < ' ' || strchr("/\\:*?\"<>|#", name[index])) {
            name[index] = '_';
        }
    }
}

path_text path_template_fill(const char *text, const placeholders *values)
{
    char filled[PATH_CAPACITY];
    size_t length = 0;
    while (*text) {
        const placeholder which = *text == '{' ? placeholder_at(text) : NO_PLACEHOLDER;
        const span value = which == NO_PLACEHOLDER ? (span){text, 1} : value_of(which, values);
        if (length + value.length >= sizeof filled) {
            return (path_text){""};
        }
        memcpy(filled + length, value.start, value.length);
        if (which == CLIP) {
            sanitize_name(filled + length, value.length);
        }
        length += value.length;
        text += which == NO_PLACEHOLDER ? 1 : strlen(spellings[which]);
    }
    filled[length] = '\0';
    return path_tidy(filled);
}
