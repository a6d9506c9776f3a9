#include "base/files.h"

#include "platform/path_syntax.h"

#include <string.h>
#include <strings.h>

const char *path_name(const char *path)
{
    const char *name = path + path_root_length(path);
    for (const char *slash; (slash = strpbrk(name, PATH_SEPARATORS));) {
        name = slash + 1;
    }
    return name;
}

bool path_has_extension(const char *path, const char *extension)
{
    const size_t length = strlen(path);
    const size_t tail = strlen(extension);
    return length >= tail && strcasecmp(path + length - tail, extension) == 0;
}

char *path_beside(arena *memory, const char *path, const char *relative)
{
    const int folder_length = path_root_length(relative) > 0 ? 0 : (int)(path_name(path) - path);
    return arena_format(memory, "%.*s%s", folder_length, path, relative);
}

char *path_with_slashes(arena *memory, const char *path)
{
    char *copy = arena_string(memory, path);
    for (char *at = copy; at && *at; at++) {
        *at = *at == '\\' ? '/' : *at;
    }
    return copy;
}
