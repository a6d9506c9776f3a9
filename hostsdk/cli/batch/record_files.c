#include "cli/batch/record_files.h"

#include "cli/batch/path_template.h"

#include <stdlib.h>
#include <string.h>

json_t *json_from_any_text(const char *text)
{
    json_t *json = json_string(text);
    char *copy = json || !text ? NULL : strdup(text);
    for (char *at = copy; at && *at; at++) {
        *at = (unsigned char)*at < 0x80 ? *at : '?';
    }
    json = copy ? json_string(copy) : json;
    free(copy);
    return json;
}

/* A texture's name need not be UTF-8, so an input's path is kept with %XX as in a URL. */
static path_text escaped(const char *path)
{
    path_text result;
    char *end = result.text;
    for (; *path && end + sizeof "%XX" <= result.text + sizeof result.text; path++) {
        const unsigned char byte = (unsigned char)*path;
        end += snprintf(end, sizeof "%XX", byte >= 0x80 || byte == '%' ? "%%%02X" : "%c", byte);
    }
    *end = '\0';
    return result;
}

static void unescape(char *path)
{
    for (const char *at = path; *at; at++) {
        const bool is_escape = at[0] == '%' && at[1] && at[2];
        *path++ = is_escape ? (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16) : *at;
        at += is_escape ? 2 : 0;
    }
    *path = '\0';
}

bool record_add_inputs(session *run, json_t *record)
{
    json_t *inputs = json_object();
    bool added = !run->files.is_incomplete;
    const char *path = NULL;
    json_t *state = NULL;
    json_object_foreach (run->files.inputs, path, state) {
        added = added && (strcmp(json_string_value(state), INPUT_NAMED) == 0 ||
                          json_object_set(inputs, escaped(path).text, state) == 0);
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
    fln_file *files = calloc(json_object_size(hashes) + 1, sizeof *files);
    uint32_t count = 0;
    const char *name = NULL;
    const json_t *state = NULL;
    json_object_foreach (files ? hashes : NULL, name, state) {
        const char *hash = json_is_string(state) ? json_string_value(state) : "";
        char *path = strdup(name);
        if (path && is_escaped) {
            unescape(path);
        }
        files[count] =
            (fln_file){.size = sizeof *files,
                       .use = strcmp(hash, INPUT_MISSING) == 0 ? FLN_FILE_MISSING : FLN_FILE_READ,
                       .path = path};
        snprintf(files[count++].hash, sizeof files->hash, "%s", hash);
    }
    int32_t changed = 0;
    if (files && json_is_object(hashes)) {
        run->api->files->find_changed(run->context, files, count, &changed, NULL);
    }
    while (count > 0) {
        free((char *)files[--count].path);
    }
    free(files);
    return changed == FLN_NONE;
}

bool record_files_are_unchanged(const session *run, const json_t *record)
{
    return are_unchanged(run, json_object_get(record, RECORD_INPUTS), true) &&
           are_unchanged(run, json_object_get(record, "files"), false);
}
