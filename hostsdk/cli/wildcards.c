#include "cli/wildcards.h"

#include "cli/name_pattern.h"
#include "cli/os.h"
#include "cli/path_template.h"

#include <string.h>

enum { DEEPEST_FOLDER = 64 };
#define WILDCARDS "*?["
#define ANY_MODEL "*.@(glb|gltf|vrm|vrma|fbx|dae|bvh|pmx)"
#define ANY_CLIPS "*.@(glb|gltf|vrm|vrma|fbx|dae|bvh|pmx|vmd)"

/* By bytes, so that the order does not depend on the locale. */
static int compare_paths(const void *first, const void *second)
{
    return strcmp(*(char *const *)first, *(char *const *)second);
}

GPtrArray *folder_list(const char *folder, const char *pattern, bool has_list)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) listing = os_names_in_folder(folder);
    for (char **name = listing; *name; name++) {
        if (name_matches(pattern, *name, has_list)) {
            g_ptr_array_add(names, g_strdup(*name));
        }
    }
    g_ptr_array_sort(names, compare_paths);
    return names;
}

/* `**` does not follow links, which could form a cycle. */
static bool is_real_folder(const char *path)
{
    return os_file_at(path).is_folder && !os_is_link(path);
}

static void search(file_list *files, const char *folder, const char *pattern, int depth);

/* `rest` is what is left of the pattern after `path`; NULL if nothing is. */
static void follow(file_list *files, const char *path, const char *rest, int depth)
{
    if (rest && depth < DEEPEST_FOLDER) {
        search(files, path_format("%s/", path).text, rest, depth + 1);
    } else if (!rest && os_file_at(path).is_regular) {
        g_ptr_array_add(files->paths, g_strdup(path));
    }
}

/* `folder` is empty or ends with a slash. */
static void search(file_list *files, const char *folder, const char *pattern, int depth)
{
    const char *slash = strchr(pattern, '/');
    const char *rest = slash ? slash + 1 : NULL;
    const path_text part = path_format("%.*s", (int)strcspn(pattern, "/"), pattern);
    const path_text as_written = path_format("%s%s", folder, part.text);
    if (!strpbrk(part.text, WILDCARDS) || (rest && is_real_folder(as_written.text))) {
        follow(files, as_written.text, rest, depth);
        return;
    }
    const bool any_depth = strcmp(part.text, "**") == 0;
    if (any_depth) {
        search(files, folder, rest ? rest : files->any_file, depth);
    }
    g_autoptr(GPtrArray) names =
        folder_list(*folder ? folder : ".", part.text, strcmp(part.text, files->any_file) == 0);
    for (guint i = 0; i < names->len; i++) {
        const path_text path = path_format("%s%s", folder, (const char *)names->pdata[i]);
        if (!any_depth || is_real_folder(path.text)) {
            follow(files, path.text, any_depth ? pattern : rest, depth);
        }
    }
}

bool is_file_pattern(const char *text)
{
    return strpbrk(text, WILDCARDS) && !os_file_at(text).exists;
}

file_list wildcards_expand(const char *pattern, bool for_clips)
{
    const char *any_file = for_clips ? ANY_CLIPS : ANY_MODEL;
    const path_text tidy = path_tidy(pattern);
    const bool exists = os_file_at(tidy.text).exists;
    const bool is_folder = os_file_at(tidy.text).is_folder;
    const path_text full =
        is_folder ? path_tidy(path_format("%s/%s", tidy.text, any_file).text) : tidy;
    file_list files = {.paths = g_ptr_array_new_with_free_func(g_free),
                       .root = exists ? strlen(full.text) : strcspn(full.text, WILDCARDS),
                       .searched = is_folder || !exists,
                       .any_file = any_file};
    while (files.root > 0 && full.text[files.root - 1] != '/') {
        files.root--;
    }
    if (files.searched) {
        search(&files, path_format("%.*s", (int)files.root, full.text).text, full.text + files.root,
               0);
    }
    if (files.paths->len == 0) {
        files.root = is_folder ? 0 : files.root;
        files.searched = false;
        g_ptr_array_add(files.paths, g_strdup(tidy.text));
    }
    g_ptr_array_sort(files.paths, compare_paths);
    return files;
}
