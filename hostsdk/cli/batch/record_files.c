#include "cli/batch/record_files.h"

#include <string.h>

json_t *json_from_any_text(const char *text)
{
    json_t *json = json_string(text);
    g_autofree char *copy = json ? NULL : g_strdup(text);
    for (char *at = copy; at && *at; at++) {
        *at = (unsigned char)*at < 0x80 ? *at : '?';
    }
    return copy ? json_string(copy) : json;
}

bool record_add_inputs(session *run, json_t *record)
{
    json_t *inputs = json_object();
    bool added = !run->files.is_incomplete;
    const char *path = NULL;
    json_t *state = NULL;
    json_object_foreach (run->files.inputs, path, state) {
        /* A texture's name need not be UTF-8, so an input's path is kept with %XX as in a URL. */
        g_autofree char *key =
            g_uri_escape_string(path, G_URI_RESERVED_CHARS_ALLOWED_IN_PATH " ", false);
        added = added && (strcmp(json_string_value(state), INPUT_NAMED) == 0 ||
                          json_object_set(inputs, key, state) == 0);
    }
    added = added && json_object_set(record, RECORD_INPUTS, inputs) == 0;
    json_decref(inputs);
    return added || session_fail(run, "out of memory");
}

bool record_add_outputs(session *run, json_t *record)
{
    const char *path = NULL;
    const json_t *unused = NULL;
    json_object_foreach (run->files.outputs, path, unused) {
        fln_file file = {.size = sizeof file};
        /* One that cannot be read keeps an empty hash, which never matches. */
        run->api->files->describe(run->context, path, &file, NULL);
        json_t *name = json_from_any_text(path);
        const bool added =
            json_object_set_new(json_object_get(record, "files"), json_string_value(name),
                                json_string(file.hash)) == 0;
        json_decref(name);
        if (!added) {
            return session_fail(run, "out of memory");
        }
    }
    return true;
}

static bool are_unchanged(const session *run, json_t *hashes, bool is_escaped)
{
    g_autofree fln_file *files = g_new0(fln_file, json_object_size(hashes) + 1);
    uint32_t count = 0;
    const char *name = NULL;
    const json_t *state = NULL;
    json_object_foreach (hashes, name, state) {
        const char *hash = json_is_string(state) ? json_string_value(state) : "";
        char *path = is_escaped ? g_uri_unescape_string(name, NULL) : g_strdup(name);
        files[count] =
            (fln_file){.size = sizeof *files,
                       .use = strcmp(hash, INPUT_MISSING) == 0 ? FLN_FILE_MISSING : FLN_FILE_READ,
                       .path = path};
        snprintf(files[count++].hash, sizeof files->hash, "%s", hash);
    }
    int32_t changed = 0;
    if (json_is_object(hashes)) {
        run->api->files->find_changed(run->context, files, count, &changed, NULL);
    }
    while (count > 0) {
        g_free((char *)files[--count].path);
    }
    return changed == FLN_NONE;
}

bool record_files_are_unchanged(const session *run, const json_t *record)
{
    return are_unchanged(run, json_object_get(record, RECORD_INPUTS), true) &&
           are_unchanged(run, json_object_get(record, "files"), false);
}
