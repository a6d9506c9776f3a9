#include "base/files.h"

#include "base/buffer.h"
#include "base/file_watch.h"
#include "base/real_path.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool fail_system(fln_error *error, const char *path, const char *action, int number)
{
    char text[128];
    return fail(error, FLN_ERROR_IO, "%s: cannot %s: %s", path, action,
                strerror_r(number, text, sizeof text));
}

static bool fail_too_large(fln_error *error, const char *path, size_t max_size)
{
    return fail(error, FLN_ERROR_LIMIT, "%s: the file is larger than the limit of %zu MiB", path,
                max_size >> 20);
}

/* Stops short only at the end of the file. */
static bool read_fully(int descriptor, char *bytes, size_t wanted, size_t *got)
{
    *got = 0;
    while (*got < wanted) {
        const ssize_t count = read(descriptor, bytes + *got, wanted - *got);
        if (count == 0) {
            break;
        }
        if (count < 0 && errno != EINTR) {
            return false;
        }
        *got += count > 0 ? (size_t)count : 0;
    }
    return true;
}

static bool read_pipe(arena *memory, int descriptor, const char *path, size_t max_size,
                      char **contents, size_t *size, fln_error *error)
{
    SCRATCH_BUFFER(bytes, memory->context);
    char chunk[16384];
    size_t got = sizeof chunk;
    while (got == sizeof chunk && !bytes.failed) {
        if (!read_fully(descriptor, chunk, sizeof chunk, &got)) {
            return fail_system(error, path, "read", errno);
        }
        buffer_append(&bytes, chunk, got);
        if (bytes.size > max_size) {
            return fail_too_large(error, path, max_size);
        }
    }
    *size = bytes.size;
    *contents = bytes.failed ? NULL : ARENA_COPY(memory, bytes.data, bytes.size + 1);
    return *contents || fail_memory(error);
}

static bool read_open_file(arena *memory, int descriptor, const char *path, size_t max_size,
                           char **contents, size_t *size, fln_error *error)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0 || fcntl(descriptor, F_SETFL, 0) != 0) {
        return fail_system(error, path, "read", errno);
    }
    if (S_ISFIFO(status.st_mode)) {
        return read_pipe(memory, descriptor, path, max_size, contents, size, error);
    }
    if (!S_ISREG(status.st_mode)) {
        return fail(error, FLN_ERROR_IO, "%s: this is a %s, not a file", path,
                    S_ISDIR(status.st_mode) ? "folder" : "device");
    }
    if ((uint64_t)status.st_size > max_size) {
        return fail_too_large(error, path, max_size);
    }
    *contents = ARENA_NEW(memory, char, (size_t)status.st_size + 1);
    if (!*contents) {
        return fail_memory(error);
    }
    return read_fully(descriptor, *contents, (size_t)status.st_size, size) ||
           fail_system(error, path, "read", errno);
}

/* Opening a pipe that nobody writes to would otherwise wait for ever. */
static int open_to_read(const char *path, fln_error *error)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        fail_system(error, path, "open", errno);
    }
    return descriptor;
}

bool file_read_unreported(arena *memory, const char *path, size_t max_size, char **contents,
                          size_t *size, fln_error *error)
{
    const int descriptor = open_to_read(path, error);
    if (descriptor < 0) {
        return false;
    }
    const bool done = read_open_file(memory, descriptor, path, max_size, contents, size, error);
    close(descriptor);
    return done;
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

/* A pipe is not even opened, which would disturb its writer. */
static int open_regular(const char *path, size_t *size, fln_error *error)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        fail_system(error, path, "open", errno);
        return -1;
    }
    if (!S_ISREG(status.st_mode)) {
        fail(error, FLN_ERROR_IO, "%s: this is not a regular file", path);
        return -1;
    }
    *size = (size_t)status.st_size;
    return open_to_read(path, error);
}

bool file_read_start(arena *memory, const char *path, size_t wanted, char **contents, size_t *size,
                     fln_error *error)
{
    size_t whole = 0;
    const int descriptor = open_regular(path, &whole, error);
    if (descriptor < 0) {
        return false;
    }
    wanted = whole < wanted ? whole : wanted;
    char *bytes = arena_reserve(memory, wanted + 1, 1);
    size_t got = 0;
    const bool done = bytes ? read_fully(descriptor, bytes, wanted, &got) ||
                                  fail_system(error, path, "read", errno)
                            : fail_memory(error);
    close(descriptor);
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
    size_t whole = 0;
    const int descriptor = open_regular(path, &whole, error);
    if (descriptor < 0) {
        return false;
    }
    char *piece = memory_allocate(context, PIECE_BYTES, 1);
    bool done = piece || fail_memory(error);
    for (size_t got = PIECE_BYTES; piece && done && got == PIECE_BYTES;) {
        done = read_fully(descriptor, piece, PIECE_BYTES, &got) ||
               fail_system(error, path, "read", errno);
        take(user, piece, got);
    }
    memory_free(context, piece);
    close(descriptor);
    return done;
}
