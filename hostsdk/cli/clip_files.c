#include "cli/clip_files.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static int is_clip_file(const struct dirent *entry)
{
    static const char *const endings[] = {".glb", ".gltf", ".fbx", ".bvh", ".vrma", ".dae", ".vmd"};
    const char *dot = strrchr(entry->d_name, '.');
    for (size_t i = 0; dot && entry->d_name[0] != '.' && i < sizeof endings / sizeof *endings;
         i++) {
        if (strcasecmp(dot, endings[i]) == 0) {
            return true;
        }
    }
    return false;
}

/* Not alphasort, whose order depends on the locale. */
static int compare_entries(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static bool visit_folder(session *run, const char *folder, clip_file_visitor visit, void *user)
{
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, is_clip_file, compare_entries);
    bool taken = count > 0 || session_fail(run,
                                           "%s: found no .glb, .gltf, .fbx, .bvh, .vrma, .dae or "
                                           ".vmd file in this folder",
                                           folder);
    for (int i = 0; i < count; i++) {
        char *path = NULL;
        if (asprintf(&path, "%s/%s", folder, entries[i]->d_name) < 0) {
            taken = session_fail(run, "out of memory");
        } else {
            taken = taken && visit(user, path);
            free(path);
        }
        free(entries[i]);
    }
    free(entries);
    return taken;
}

bool clip_files_visit(session *run, clip_file_visitor visit, void *user)
{
    bool taken = true;
    for (int i = 0; taken && i < arguments_count(run->arguments, "--clips-from"); i++) {
        const char *path = arguments_value(run->arguments, "--clips-from", i);
        struct stat status;
        const bool is_folder = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
        taken = is_folder ? visit_folder(run, path, visit, user) : visit(user, path);
    }
    return taken;
}
