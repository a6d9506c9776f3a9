#include "cli/clip_warnings.h"

#include <string.h>

void clip_warnings_add(const session *run, clip_warnings *warnings, const fln_asset *asset,
                       const char *path)
{
    fln_asset_desc contents = {.size = sizeof contents};
    run->api->asset->describe(asset, &contents, NULL);
    g_autofree char *name = g_path_get_basename(path);
    const size_t length = strlen(name);
    if (!warnings->files_by_text) {
        warnings->files_by_text = json_object();
    }
    for (uint32_t i = 0; i < contents.warning_count; i++) {
        /* A warning starts with the name of its file, which is no part of what it says. */
        const char *warning = contents.warnings[i];
        const size_t start = strncmp(warning, name, length) == 0 ? length : 0;
        json_t *files = json_object_get(warnings->files_by_text, warning + start);
        if (!files) {
            files = json_array();
            json_object_set_new_nocheck(warnings->files_by_text, warning + start, files);
        }
        json_array_append_new(files, json_stringn_nocheck(warning, start));
    }
}

void clip_warnings_flush(session *run, clip_warnings *warnings)
{
    const char *text = NULL;
    json_t *files = NULL;
    json_object_foreach (warnings->files_by_text, text, files) {
        const char *first = json_string_value(json_array_get(files, 0));
        const size_t others = json_array_size(files) - 1;
        if (others > 0 && first[0]) {
            terminal_warn(&run->terminal, "%s and %zu more%s", first, others, text);
        } else {
            terminal_warn(&run->terminal, "%s%s", first, text);
        }
    }
    json_decref(warnings->files_by_text);
    warnings->files_by_text = NULL;
}
