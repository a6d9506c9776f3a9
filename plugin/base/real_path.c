#include "base/real_path.h"

#include "base/files.h"

#include <string.h>
#include <strings.h>

char *path_resolve(arena *memory, const char *path)
{
    char resolved[PATH_BYTES];
    return path_follow(path, resolved) ? arena_string(memory, resolved) : NULL;
}

typedef struct name_match {
    char *name; /* takes the spelling of the match */
    bool found;
} name_match;

/* Of several, the first in byte order, so that the choice is the same on every disk. */
static void match_name(void *user, const char *name)
{
    name_match *match = user;
    if (strcasecmp(name, match->name) == 0 && (!match->found || strcmp(name, match->name) < 0)) {
        memcpy(match->name, name, strlen(name));
        match->found = true;
    }
}

char *path_find_any_case(arena *memory, const char *path)
{
    char *found = arena_string(memory, path);
    for (char *part = found; part && *(part += strspn(part, "/"));) {
        char *end = part + strcspn(part, "/");
        const char after = *end;
        *end = '\0';
        name_match match = {part, path_exists(found)};
        const char *folder =
            match.found ? NULL : arena_format(memory, "%.*s.", (int)(part - found), found);
        if (folder) {
            folder_visit(folder, match_name, &match);
        }
        if (!match.found) {
            return NULL;
        }
        *end = after;
        part = end;
    }
    return found;
}

/* As path_resolve, but the last parts need not exist. */
static char *resolve_future_folder(arena *memory, const char *path)
{
    char *resolved = path_resolve(memory, path[0] == '/' ? "/" : ".");
    for (const char *part = path; resolved && *(part += strspn(part, "/"));) {
        const int length = (int)strcspn(part, "/");
        char *longer = arena_format(memory, "%s/%.*s", resolved, length, part);
        char *real = longer ? path_resolve(memory, longer) : NULL;
        if (real || strncmp(part, "..", (size_t)length) != 0) {
            resolved = real ? real : longer;
        } else if (length == 2) {
            *strrchr(resolved, '/') = '\0';
        }
        part += length;
    }
    return resolved;
}

char *path_way_from(arena *memory, const char *file, const char *folder)
{
    const char *beside = path_beside(memory, file, ".");
    char *from = beside ? resolve_future_folder(memory, beside) : NULL;
    const char *to = arena_format(memory, "%s/", strcmp(folder, "/") == 0 ? "" : folder);
    const char *ups = "";
    while (from && to && ups && !path_is_below(to, from)) {
        *strrchr(from, '/') = '\0';
        ups = arena_format(memory, "../%s", ups);
    }
    if (!from || memory->failed) {
        return NULL;
    }
    return arena_format(memory, "%s%s", ups, to + (strcmp(from, "/") == 0 ? 0 : strlen(from)) + 1);
}

bool path_is_below(const char *path, const char *folder)
{
    const size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/';
}
