#include "cli/file_guard.h"

#include "cli/os.h"
#include "cli/path_template.h"

#include <stdio.h>
#include <string.h>

void file_guard_open(file_guard *guard, const fln_files_api *files)
{
    *guard = (file_guard){files, .inputs = json_object(), .outputs = json_object(),
                          .allowed = json_object()};
    g_mutex_init(&guard->lock);
}

void file_guard_close(file_guard *guard)
{
    json_decref(guard->inputs);
    json_decref(guard->outputs);
    json_decref(guard->allowed);
    g_mutex_clear(&guard->lock);
}

void file_guard_clear(file_guard *guard)
{
    g_mutex_lock(&guard->lock);
    json_object_clear(guard->inputs);
    json_object_clear(guard->outputs);
    json_object_clear(guard->allowed);
    guard->is_incomplete = false;
    g_mutex_unlock(&guard->lock);
}

/* A path need not be UTF-8. Takes the reference to `value`. */
static void put(file_guard *guard, json_t *set, const char *path, json_t *value)
{
    guard->is_incomplete |= json_object_set_new_nocheck(set, path, value) != 0;
}

static void note_input(file_guard *guard, const char *path, const char *state)
{
    const char *known = json_string_value(json_object_get(guard->inputs, path));
    if (!known || strcmp(known, INPUT_NAMED) == 0) {
        put(guard, guard->inputs, path, json_string(state));
    } else if (strcmp(state, INPUT_NAMED) != 0 && strcmp(state, known) != 0) {
        put(guard, guard->inputs, path, json_string(INPUT_CHANGED));
    }
}

void file_guard_allow(file_guard *guard, const char *path)
{
    g_mutex_lock(&guard->lock);
    put(guard, guard->allowed, path, json_true());
    g_mutex_unlock(&guard->lock);
}

void file_guard_merge(file_guard *guard, const file_guard *other)
{
    const char *path = NULL;
    const json_t *state = NULL;
    g_mutex_lock(&guard->lock);
    json_object_foreach (other->inputs, path, state) {
        note_input(guard, path, json_string_value(state));
    }
    guard->is_incomplete |=
        other->is_incomplete || json_object_update(guard->outputs, other->outputs) != 0;
    g_mutex_unlock(&guard->lock);
}

static bool is_file_at(const os_file *file, const char *path)
{
    const os_file other = os_file_at(path);
    return file->exists && other.exists && other.device == file->device &&
           other.index == file->index;
}

static bool have_one_name_and_folder(const char *first, const char *second)
{
    g_autofree char *name = g_path_get_basename(first);
    g_autofree char *other_name = g_path_get_basename(second);
    if (!paths_read_alike(name, other_name)) {
        return false;
    }
    g_autofree char *folder = g_path_get_dirname(first);
    g_autofree char *other_folder = g_path_get_dirname(second);
    const os_file found = os_file_at(folder);
    return paths_read_alike(folder, other_folder) || is_file_at(&found, other_folder);
}

bool paths_are_one_file(const char *first, const char *second)
{
    const os_file file = os_file_at(first);
    return file.exists ? is_file_at(&file, second) : have_one_name_and_folder(first, second);
}

static bool refuse_path(fln_error *error, fln_status code, const char *path, const char *cause,
                        const char *advice)
{
    *error = (fln_error){.code = code};
    snprintf(error->message, sizeof error->message, "%.700s: %s; choose another name%s%s", path,
             cause, advice ? ", or " : "", advice ? advice : "");
    return false;
}

/* A new file where a model looks for a missing texture would become that texture. */
static bool check_inputs(const file_guard *guard, const char *path, fln_error *error)
{
    const os_file file = os_file_at(path);
    if (file.exists ? !file.is_regular : guard->is_forced) {
        return true;
    }
    const char *input = NULL;
    const json_t *state = NULL;
    json_object_foreach (guard->inputs, input, state) {
        if (is_file_at(&file, input)) {
            return refuse_path(error, FLN_ERROR_ARGUMENT, path,
                               "the output would overwrite a file that it is made from", NULL);
        }
        if (!file.exists && have_one_name_and_folder(path, input)) {
            return refuse_path(error, FLN_ERROR_ARGUMENT, path,
                               "the model or the recipe looks for a file here, and would take the "
                               "output for it",
                               NULL);
        }
    }
    return true;
}

bool file_guard_has_input(file_guard *guard, const char *path)
{
    fln_error unused;
    g_mutex_lock(&guard->lock);
    const bool has = !check_inputs(guard, path, &unused);
    g_mutex_unlock(&guard->lock);
    return has;
}

static const char *describe_other_work(uint32_t kind)
{
    switch (kind) {
    case FLN_OUTPUT_BAKE:
        return "this file is not an earlier bake, and would be lost";
    case FLN_OUTPUT_REPORT:
        return "this file is not an earlier report, and would be lost";
    case FLN_OUTPUT_PARTICLES:
        return "this file is not from an earlier export of particles, or has been edited, and "
               "would be lost";
    case FLN_OUTPUT_PREVIEW:
        return "this file is not an earlier preview, or has been edited, and would be lost";
    default:
        return "this file is not an earlier output of this command, or has been edited, and would "
               "be lost";
    }
}

/* An empty hash if it cannot be read. */
static fln_file as_it_is(const file_guard *guard, const char *path)
{
    fln_file file = {.size = sizeof file};
    guard->files->describe(guard->context, path, &file, NULL);
    return file;
}

bool file_guard_holds_copy(file_guard *guard, const char *path)
{
    const fln_file old = as_it_is(guard, path);
    bool is_copy = false;
    const char *input = NULL;
    const json_t *hash = NULL;
    g_mutex_lock(&guard->lock);
    json_object_foreach (guard->inputs, input, hash) {
        is_copy |= strcmp(json_string_value(hash), old.hash) == 0;
    }
    g_mutex_unlock(&guard->lock);
    return is_copy;
}

static bool check_contents(const file_guard *guard, const char *path, const char *hash,
                           uint32_t kind, fln_error *error)
{
    uint32_t kinds = 0;
    if (guard->is_forced || json_object_get(guard->allowed, path) ||
        json_object_get(guard->outputs, path)) {
        return true;
    }
    return guard->files->identify(guard->context, path, &kinds, error) == FLN_OK &&
           ((kinds & kind) || (*hash && strcmp(as_it_is(guard, path).hash, hash) == 0) ||
            refuse_path(error, FLN_ERROR_IO, path, describe_other_work(kind), guard->force_advice));
}

/* `hash` is that of the new bytes, or empty. */
static bool check(file_guard *guard, const char *path, const char *hash, uint32_t kind,
                  fln_error *error)
{
    g_mutex_lock(&guard->lock);
    bool passed =
        check_inputs(guard, path, error) && check_contents(guard, path, hash, kind, error);
    if (passed) {
        put(guard, guard->outputs, path, json_true());
    }
    if (passed && guard->is_incomplete) {
        *error = (fln_error){FLN_ERROR_MEMORY, .message = "out of memory"};
        passed = false;
    }
    g_mutex_unlock(&guard->lock);
    return passed;
}

bool file_guard_check(file_guard *guard, const char *path, uint32_t kind, fln_error *error)
{
    return check(guard, path, "", kind, error);
}

fln_status file_guard_watch(file_guard *guard, const fln_file *file, uint32_t kind,
                            fln_error *error)
{
    const bool is_output = file->use == FLN_FILE_WRITE || file->use == FLN_FILE_REMOVE;
    if (is_output && kind && !check(guard, file->path, file->hash, kind, error)) {
        return error->code;
    }
    const char *unread = file->use == FLN_FILE_MISSING ? INPUT_MISSING : INPUT_NAMED;
    g_mutex_lock(&guard->lock);
    if (!is_output) {
        note_input(guard, file->path, file->use == FLN_FILE_READ ? file->hash : unread);
    } else if (file->use == FLN_FILE_REMOVE) {
        json_object_del(guard->outputs, file->path);
    }
    g_mutex_unlock(&guard->lock);
    return FLN_OK;
}
