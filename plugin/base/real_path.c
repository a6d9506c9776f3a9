#include "base/real_path.h"

#include "base/files.h"
#include "platform/path_syntax.h"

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
    for (char *part = found ? found + path_root_length(found) : NULL;
         part && *(part += strspn(part, PATH_SEPARATORS));) {
        char *end = part + strcspn(part, PATH_SEPARATORS);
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

/* Of a resolved folder, without the slash that only a root ends in. */
static int length_before_slash(const char *folder)
{
    const size_t length = strlen(folder);
    return (int)(length > 0 && folder[length - 1] == '/' ? length - 1 : length);
}

/* False at a root. */
static bool go_to_parent(char *folder)
{
    char *root_end = folder + path_root_length(folder);
    char *slash = strrchr(root_end, '/');
    const bool has_parent = *root_end != '\0';
    *(slash ? slash : root_end) = '\0';
    return has_parent;
}

/* As path_resolve, but the last parts need not exist. */
static char *resolve_future_folder(arena *memory, const char *path)
{
    const size_t root_length = path_root_length(path);
    const char *start = arena_format(memory, "%.*s.", (int)root_length, path);
    char *resolved = start ? path_resolve(memory, start) : NULL;
    for (const char *part = path + root_length;
         resolved && *(part += strspn(part, PATH_SEPARATORS));) {
        const int length = (int)strcspn(part, PATH_SEPARATORS);
        char *longer = arena_format(memory, "%.*s/%.*s", length_before_slash(resolved), resolved,
                                    length, part);
        char *real = longer ? path_resolve(memory, longer) : NULL;
        if (real || strncmp(part, "..", (size_t)length) != 0) {
            resolved = real ? real : longer;
        } else if (length == 2) {
            go_to_parent(resolved);
        }
        part += length;
    }
    return resolved;
}

char *path_way_from(arena *memory, const char *file, const char *folder)
{
    const char *beside = path_beside(memory, file, ".");
    char *from = beside ? resolve_future_folder(memory, beside) : NULL;
    char *to = arena_format(memory, "%.*s/", length_before_slash(folder), folder);
    const char *ups = "";
    while (from && to && ups && !path_is_below(to, from)) {
        if (!go_to_parent(from)) {
            return to;
        }
        ups = arena_format(memory, "../%s", ups);
    }
    if (!from || memory->failed) {
        return NULL;
    }
    return arena_format(memory, "%s%s", ups, to + length_before_slash(from) + 1);
}

bool path_is_below(const char *path, const char *folder)
{
    const size_t length = (size_t)length_before_slash(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/';
}
