#include "cli/batch/wildcards.h"

#include "cli/batch/path_template.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { DEEPEST_FOLDER = 64 };
#define WILDCARDS "*?["
#define ANY_MODEL "*.@(glb|gltf|vrm|vrma|fbx|dae|bvh|pmx)"
#define ANY_CLIPS "*.@(glb|gltf|vrm|vrma|fbx|dae|bvh|pmx|vmd)"

static bool add_file(file_list *files, const char *path)
{
    if (files->count == files->capacity) {
        const size_t capacity = 2 * files->capacity + 1;
        char **paths = realloc(files->paths, capacity * sizeof *paths);
        if (!paths) {
            return false;
        }
        files->paths = paths;
        files->capacity = capacity;
    }
    files->paths[files->count] = strdup(path);
    return files->paths[files->count++];
}

/* `**` does not follow links, which could lead round in a ring. */
static bool is_real_folder(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool search(file_list *files, const char *folder, const char *pattern, int depth);

/* `rest` is what is left of the pattern after `path`; NULL if nothing is. */
static bool follow(file_list *files, const char *path, const char *rest, int depth)
{
    struct stat status;
    if (rest) {
        return depth == DEEPEST_FOLDER ||
               search(files, path_format("%s/", path).text, rest, depth + 1);
    }
    return stat(path, &status) != 0 || !S_ISREG(status.st_mode) || add_file(files, path);
}

/* `folder` is empty or ends with a slash. */
static bool search(file_list *files, const char *folder, const char *pattern, int depth)
{
    const char *slash = strchr(pattern, '/');
    const char *rest = slash ? slash + 1 : NULL;
    const path_text part = path_format("%.*s", (int)strcspn(pattern, "/"), pattern);
    const path_text as_written = path_format("%s%s", folder, part.text);
    if (!strpbrk(part.text, WILDCARDS) || (rest && is_real_folder(as_written.text))) {
        return follow(files, as_written.text, rest, depth);
    }
    const bool any_depth = strcmp(part.text, "**") == 0;
    const int flags =
        FNM_PERIOD | FNM_CASEFOLD | (strcmp(part.text, files->any_file) == 0 ? FNM_EXTMATCH : 0);
    bool added = !any_depth || search(files, folder, rest ? rest : files->any_file, depth);
    DIR *listing = opendir(*folder ? folder : ".");
    for (const struct dirent *item; added && listing && (item = readdir(listing));) {
        if (fnmatch(part.text, item->d_name, flags) == 0 && strcmp(item->d_name, ".") != 0 &&
            strcmp(item->d_name, "..") != 0) {
            const path_text path = path_format("%s%s", folder, item->d_name);
            if (!any_depth || is_real_folder(path.text)) {
                added = follow(files, path.text, any_depth ? pattern : rest, depth);
            }
        }
    }
    if (listing) {
        closedir(listing);
    }
    return added;
}

static int compare_paths(const void *first, const void *second)
{
    return strcmp(*(char *const *)first, *(char *const *)second);
}

bool wildcards_expand(const char *pattern, bool for_clips, file_list *files)
{
    const char *any_file = for_clips ? ANY_CLIPS : ANY_MODEL;
    const path_text tidy = path_tidy(pattern);
    struct stat status;
    const bool exists = stat(tidy.text, &status) == 0;
    const bool is_folder = exists && S_ISDIR(status.st_mode);
    const path_text full =
        is_folder ? path_tidy(path_format("%s/%s", tidy.text, any_file).text) : tidy;
    *files = (file_list){.root = exists ? strlen(full.text) : strcspn(full.text, WILDCARDS),
                         .searched = is_folder || !exists,
                         .any_file = any_file};
    while (files->root > 0 && full.text[files->root - 1] != '/') {
        files->root--;
    }
    if (files->searched && !search(files, path_format("%.*s", (int)files->root, full.text).text,
                                   full.text + files->root, 0)) {
        return false;
    }
    if (files->count == 0) {
        files->root = is_folder ? 0 : files->root;
        files->searched = false;
        return add_file(files, tidy.text);
    }
    qsort(files->paths, files->count, sizeof *files->paths, compare_paths);
    return true;
}

void file_list_free(file_list *files)
{
    for (size_t index = 0; index < files->count; index++) {
        free(files->paths[index]);
    }
    free(files->paths);
    *files = (file_list){0};
}
