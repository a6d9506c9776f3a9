#include "base/real_path.h"

#include <dirent.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

char *path_resolve(arena *memory, const char *path)
{
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? arena_string(memory, resolved) : NULL;
}

/* Of several, the first in byte order, so that the choice is the same on every disk. */
static char *find_entry(arena *memory, const char *folder, const char *name, size_t length)
{
    DIR *entries = opendir(folder);
    const char *best = NULL;
    if (!entries) {
        return NULL;
    }
    for (const struct dirent *entry = readdir(entries); entry; entry = readdir(entries)) {
        if (strlen(entry->d_name) == length && strncasecmp(entry->d_name, name, length) == 0 &&
            (!best || strcmp(entry->d_name, best) < 0)) {
            best = arena_string(memory, entry->d_name);
        }
    }
    closedir(entries);
    return best ? arena_format(memory, "%s/%s", folder, best) : NULL;
}

char *path_resolve_any_case(arena *memory, const char *folder, const char *relative)
{
    const char *path = folder;
    for (const char *part = relative; path && *part; part += strspn(part, "/")) {
        const size_t length = strcspn(part, "/");
        path = find_entry(memory, path, part, length);
        part += length;
    }
    return path ? path_resolve(memory, path) : NULL;
}

bool path_is_below(const char *path, const char *folder)
{
    const size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/';
}

bool path_is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool path_is_same_file(const char *first, const char *second)
{
    struct stat a;
    struct stat b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}
