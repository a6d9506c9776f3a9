#include "base/file_watch.h"

#include "base/context.h"
#include "base/files.h"
#include "base/real_path.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static fln_file with_hash(const char *path, XXH128_hash_t hash)
{
    fln_file file = {sizeof file, FLN_FILE_READ, path};
    snprintf(file.hash, sizeof file.hash, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    return file;
}

fln_file file_as_read(const char *path, const void *bytes, size_t size)
{
    return with_hash(path, XXH3_128bits(bytes, size));
}

bool files_are_watched(const fln_context *context)
{
    return context->host.watch_file != NULL;
}

void file_report(const fln_context *context, const fln_file *file)
{
    fln_error unused = {0};
    if (files_are_watched(context)) {
        context->host.watch_file(context->host.user, file, &unused);
    }
}

void file_report_path(const fln_context *context, const char *path, uint32_t use)
{
    file_report(context, &(fln_file){sizeof(fln_file), use, path});
}

bool file_read(arena *memory, const char *path, size_t max_size, char **contents, size_t *size,
               fln_error *error)
{
    const bool done = file_read_unreported(memory, path, max_size, contents, size, error);
    if (!done) {
        file_report_path(memory->context, path,
                         path_is_file(path) ? FLN_FILE_NAMED : FLN_FILE_MISSING);
    } else if (files_are_watched(memory->context)) {
        const fln_file file = file_as_read(path, *contents, *size);
        file_report(memory->context, &file);
    }
    return done;
}

static bool ask(const fln_context *context, const fln_file *file, fln_error *error)
{
    fln_error told = {0};
    const fln_status status = context->host.watch_file(context->host.user, file, &told);
    told.message[sizeof told.message - 1] = '\0';
    if (status != FLN_OK && !told.message[0]) {
        return fail(error, status, "%s: the host does not let this file be changed", file->path);
    }
    return status == FLN_OK || fail(error, status, "%s", told.message);
}

bool file_ask(const fln_context *context, const char *path, uint32_t use, fln_error *error)
{
    if (!path) {
        return fail_memory(error);
    }
    return !files_are_watched(context) ||
           ask(context, &(fln_file){sizeof(fln_file), use, path}, error);
}

bool file_ask_to_write(const fln_context *context, const char *path, const void *bytes, size_t size,
                       fln_error *error)
{
    if (!files_are_watched(context)) {
        return true;
    }
    fln_file file = file_as_read(path, bytes, size);
    file.use = FLN_FILE_WRITE;
    return ask(context, &file, error);
}

static void add_to_hash(void *state, const char *bytes, size_t size)
{
    XXH3_128bits_update(state, bytes, size);
}

bool file_describe(const fln_context *context, const char *path, fln_file *file, fln_error *error)
{
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_128bits_reset(&state);
    if (!file_scan(context, path, add_to_hash, &state, error)) {
        return false;
    }
    *file = with_hash(path, XXH3_128bits_digest(&state));
    return true;
}

static bool was_read(const fln_file *files, uint32_t count, const char *path)
{
    for (uint32_t i = 0; i < count; i++) {
        if (files[i].use == FLN_FILE_READ && path_is_same_file(files[i].path, path)) {
            return true;
        }
    }
    return false;
}

/* A load also takes a file whose name differs only in case. If it did so, that is no change. */
static bool has_appeared(arena *memory, const fln_file *files, uint32_t count, const char *path)
{
    const char *found = path_is_file(path) ? path : path_find_any_case(memory, path);
    return found && path_is_file(found) && !was_read(files, count, found);
}

bool files_find_changed(const fln_context *context, const fln_file *files, uint32_t count,
                        int32_t *changed, fln_error *error)
{
    for (uint32_t i = 0; i < count; i++) {
        SCRATCH_ARENA(scratch, context);
        fln_error fault = {0};
        fln_file now;
        bool differs = false;
        if (files[i].use == FLN_FILE_READ) {
            differs = !file_describe(context, files[i].path, &now, &fault) ||
                      strncmp(now.hash, files[i].hash, sizeof now.hash) != 0;
        } else if (files[i].use == FLN_FILE_MISSING) {
            differs = has_appeared(&scratch, files, count, files[i].path);
        }
        if (scratch.failed || fault.code == FLN_ERROR_MEMORY) {
            return fail_memory(error);
        }
        if (differs) {
            *changed = (int32_t)i;
            return true;
        }
    }
    *changed = FLN_NONE;
    return true;
}
