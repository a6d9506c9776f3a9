#include "viewer/state/document_file.h"

#include <string.h>

/* As text even if the file is UTF-16: each zero byte is dropped. NULL if it cannot be read. */
static char *read_bytes(const char *path)
{
    char *bytes = NULL;
    gsize size = 0;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(path, &bytes, &size, NULL)) {
        return NULL;
    }
    gsize kept = 0;
    for (gsize i = 0; i <= size; i++) {
        bytes[kept] = bytes[i];
        kept += bytes[i] != '\0';
    }
    return bytes;
}

static void mark_saved(document *file, char *disk_bytes)
{
    g_free(file->saved_text);
    g_free(file->disk_bytes);
    file->saved_text = g_strdup(document_text(file));
    file->disk_bytes = disk_bytes;
    file->revision++;
}

/* The files that a recipe names are beside it, so it is read under its new path. */
static bool take_text(document *file, const char *path, const char *text, const char *label,
                      fln_error *error)
{
    char *old_path = file->path;
    file->path = g_strdup(path);
    const bool taken =
        label ? document_set_text(file, text, label, error) : document_start(file, text, error);
    g_free(taken ? old_path : file->path);
    file->path = taken ? file->path : old_path;
    return taken;
}

bool document_load(document *file, const char *path, const char *label, fln_error *error)
{
    const host *plugin = file->character->host;
    fln_recipe *recipe = NULL;
    fln_blob *json = NULL;
    if (plugin->api->recipe->load(plugin->context, path, &recipe, error) == FLN_OK) {
        plugin->api->edit->to_text(recipe, &json, error);
    }
    plugin->api->recipe->release(recipe);
    g_autofree char *text = host_take_text(plugin, json);
    document_end_gesture(file);
    if (!text || !take_text(file, path, text, label, error)) {
        return false;
    }
    mark_saved(file, read_bytes(file->path));
    return true;
}

bool document_differs_on_disk(const document *file)
{
    g_autofree char *bytes = file->path ? read_bytes(file->path) : NULL;
    return bytes && g_strcmp0(bytes, file->disk_bytes) != 0;
}

bool document_save(document *file, const char *path, char **backup, fln_error *error)
{
    const host *plugin = file->character->host;
    const bool same_file = g_strcmp0(path, file->path) == 0;
    const uint32_t flags = same_file && document_differs_on_disk(file) ? FLN_SAVE_BACK_UP : 0;
    fln_blob *copy = NULL;
    plugin->api->edit->save(file->recipe, path, flags, &copy, error);
    *backup = host_take_text(plugin, copy);
    if (*backup && same_file) {
        mark_saved(file, g_strdup(document_text(file)));
    }
    /* From another folder, its files have other names. */
    return *backup && (same_file || document_load(file, path, "Save", error));
}
