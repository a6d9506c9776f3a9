#include "cli/clip_files.h"

#include "cli/wildcards.h"

static bool visit_folder(session *run, const char *folder, clip_file_visitor visit, void *user)
{
    g_autoptr(GPtrArray) names = folder_list(folder, "*.@(glb|gltf|fbx|bvh|vrma|dae|vmd)", true);
    bool taken =
        names->len > 0 || session_fail(run,
                                       "%s: found no .glb, .gltf, .fbx, .bvh, .vrma, .dae or "
                                       ".vmd file in this folder",
                                       folder);
    for (guint i = 0; taken && i < names->len; i++) {
        g_autofree char *path = g_strconcat(folder, "/", names->pdata[i], NULL);
        taken = visit(user, path);
    }
    return taken;
}

static bool visit_matches(session *run, const char *pattern, clip_file_visitor visit, void *user)
{
    const file_list files = wildcards_expand(pattern, true);
    bool taken = files.searched || session_fail(run, "%s: no file matches this", pattern);
    for (guint i = 0; taken && i < files.paths->len; i++) {
        taken = visit(user, files.paths->pdata[i]);
    }
    g_ptr_array_unref(files.paths);
    return taken;
}

bool clip_files_visit(session *run, clip_file_visitor visit, void *user)
{
    bool taken = true;
    for (int i = 0; taken && i < arguments_count(run->arguments, "--clips-from"); i++) {
        const char *path = arguments_value(run->arguments, "--clips-from", i);
        taken = os_file_at(path).is_folder ? visit_folder(run, path, visit, user)
                : is_file_pattern(path)    ? visit_matches(run, path, visit, user)
                                           : visit(user, path);
    }
    return taken;
}
