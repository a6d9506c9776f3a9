#include "base/files.h"

#include "base/file_watch.h"
#include "platform/replacement.h"

#include <string.h>

struct output_file {
    const fln_context *context;
    replacement target;
    system_error failure; /* the first one */
    size_t pending;       /* bytes waiting in `bytes` */
    char path[PATH_BYTES];
    char bytes[65536];
};

static output_file *open_unasked(const fln_context *context, const char *path, fln_error *error)
{
    if (!*path || strlen(path) >= PATH_BYTES) {
        fail(error, FLN_ERROR_IO, "the output path is %s", *path ? "too long" : "empty");
        return NULL;
    }
    output_file *file = memory_allocate(context, 1, sizeof *file);
    if (!file) {
        fail_memory(error);
        return NULL;
    }
    memset(file, 0, offsetof(output_file, bytes));
    file->context = context;
    memcpy(file->path, path, strlen(path) + 1);
    if (!system_succeeded(replacement_open(&file->target, path), path, "write", error)) {
        output_abandon(file);
        return NULL;
    }
    return file;
}

output_file *output_open(const fln_context *context, const char *path, fln_error *error)
{
    return file_ask(context, path, FLN_FILE_WRITE, error) ? open_unasked(context, path, error)
                                                          : NULL;
}

static void write_through(output_file *file, const char *bytes, size_t size)
{
    if (!file->failure) {
        file->failure = replacement_append(&file->target, bytes, size);
    }
}

static void flush(output_file *file)
{
    write_through(file, file->bytes, file->pending);
    file->pending = 0;
}

void output_write(output_file *file, const void *bytes, size_t size)
{
    if (size > sizeof file->bytes - file->pending) {
        flush(file);
    }
    if (size > sizeof file->bytes) {
        write_through(file, bytes, size);
    } else if (size > 0) {
        memcpy(file->bytes + file->pending, bytes, size);
        file->pending += size;
    }
}

void output_patch(output_file *file, uint64_t offset, const void *bytes, size_t size)
{
    flush(file);
    if (!file->failure) {
        file->failure = replacement_patch(&file->target, offset, bytes, size);
    }
}

bool output_failed(const output_file *file)
{
    return file->failure != 0;
}

bool output_commit(output_file *file, fln_error *error)
{
    flush(file);
    const system_error code = file->failure ? file->failure : replacement_commit(&file->target);
    const bool done = system_succeeded(code, file->path, "write", error);
    output_abandon(file);
    return done;
}

void output_abandon(output_file *file)
{
    if (!file) {
        return;
    }
    replacement_close(&file->target);
    memory_free(file->context, file);
}

bool file_write(const fln_context *context, const char *path, const void *bytes, size_t size,
                fln_error *error)
{
    output_file *file = file_ask_to_write(context, path, bytes, size, error)
                            ? open_unasked(context, path, error)
                            : NULL;
    if (!file) {
        return false;
    }
    output_write(file, bytes, size);
    return output_commit(file, error);
}

bool file_remove(const char *path, fln_error *error)
{
    return system_succeeded(path_remove(path), path, "remove", error);
}
