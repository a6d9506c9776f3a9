#include "base/files.h"

#include "base/buffer.h"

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

bool file_read(arena *memory, const char *path, size_t max_size, char **contents, size_t *size,
               fln_error *error)
{
    /* Opening a pipe that nobody writes to would otherwise wait for ever. */
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        return fail_system(error, path, "open", errno);
    }
    const bool done = read_open_file(memory, descriptor, path, max_size, contents, size, error);
    close(descriptor);
    return done;
}
