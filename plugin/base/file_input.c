#include "base/files.h"

#include "base/buffer.h"
#include "base/real_path.h"

bool system_succeeded(system_error code, const char *path, const char *action, fln_error *error)
{
    char text[128];
    return code == 0 || fail(error, FLN_ERROR_IO, "%s: cannot %s: %s", path, action,
                             system_error_text(code, text, sizeof text));
}

static bool fail_too_large(fln_error *error, const char *path, size_t max_size)
{
    return fail(error, FLN_ERROR_LIMIT, "%s: the file is larger than the limit of %zu MiB", path,
                max_size >> 20);
}

typedef struct input_file {
    const char *path;
    file_handle handle;
    file_status status;
} input_file;

static bool open_input(const char *path, input_file *file, fln_error *error)
{
    *file = (input_file){.path = path};
    return system_succeeded(handle_open(path, &file->handle, &file->status), path, "open", error);
}

static bool read_input(const input_file *file, char *bytes, size_t wanted, size_t *got,
                       fln_error *error)
{
    return system_succeeded(handle_read(file->handle, bytes, wanted, got), file->path, "read",
                            error);
}

static bool read_pipe(arena *memory, const input_file *file, size_t max_size, char **contents,
                      size_t *size, fln_error *error)
{
    SCRATCH_BUFFER(bytes, memory->context);
    char chunk[16384];
    size_t got = sizeof chunk;
    while (got == sizeof chunk && !bytes.failed) {
        if (!read_input(file, chunk, sizeof chunk, &got, error)) {
            return false;
        }
        buffer_append(&bytes, chunk, got);
        if (bytes.size > max_size) {
            return fail_too_large(error, file->path, max_size);
        }
    }
    *size = bytes.size;
    *contents = bytes.failed ? NULL : ARENA_COPY(memory, bytes.data, bytes.size + 1);
    return *contents || fail_memory(error);
}

static bool read_whole(arena *memory, const input_file *file, size_t max_size, char **contents,
                       size_t *size, fln_error *error)
{
    const file_status status = file->status;
    if (status.kind == FILE_PIPE) {
        return read_pipe(memory, file, max_size, contents, size, error);
    }
    if (status.kind != FILE_REGULAR) {
        return fail(error, FLN_ERROR_IO, "%s: this is a %s, not a file", file->path,
                    status.kind == FILE_FOLDER ? "folder" : "device");
    }
    if (status.size > max_size) {
        return fail_too_large(error, file->path, max_size);
    }
    *contents = ARENA_NEW(memory, char, (size_t)status.size + 1);
    return *contents ? read_input(file, *contents, (size_t)status.size, size, error)
                     : fail_memory(error);
}

bool file_read_unreported(arena *memory, const char *path, size_t max_size, char **contents,
                          size_t *size, fln_error *error)
{
    input_file file;
    if (!open_input(path, &file, error)) {
        return false;
    }
    const bool done = read_whole(memory, &file, max_size, contents, size, error);
    handle_close(file.handle);
    return done;
}

/* A pipe is not opened, since opening and closing it would disturb its writer. */
static bool open_regular(const char *path, input_file *file, fln_error *error)
{
    file_status status = {0};
    return system_succeeded(path_status(path, &status), path, "open", error) &&
           (status.kind == FILE_REGULAR ||
            fail(error, FLN_ERROR_IO, "%s: this is not a regular file", path)) &&
           open_input(path, file, error);
}

bool file_read_start(arena *memory, const char *path, size_t wanted, char **contents, size_t *size,
                     fln_error *error)
{
    input_file file = {0};
    if (!open_regular(path, &file, error)) {
        return false;
    }
    wanted = file.status.size < wanted ? (size_t)file.status.size : wanted;
    char *bytes = arena_reserve(memory, wanted + 1, 1);
    size_t got = 0;
    const bool done = bytes ? read_input(&file, bytes, wanted, &got, error) : fail_memory(error);
    handle_close(file.handle);
    if (bytes && done) {
        bytes[got] = '\0';
        *contents = bytes;
        *size = got;
    }
    return done;
}

bool file_scan(const fln_context *context, const char *path,
               void (*take)(void *user, const char *bytes, size_t size), void *user,
               fln_error *error)
{
    enum { PIECE_BYTES = 1 << 16 };
    input_file file = {0};
    if (!open_regular(path, &file, error)) {
        return false;
    }
    char *piece = memory_allocate(context, PIECE_BYTES, 1);
    bool done = piece || fail_memory(error);
    for (size_t got = PIECE_BYTES; piece && done && got == PIECE_BYTES;) {
        done = read_input(&file, piece, PIECE_BYTES, &got, error);
        take(user, piece, got);
    }
    memory_free(context, piece);
    handle_close(file.handle);
    return done;
}
