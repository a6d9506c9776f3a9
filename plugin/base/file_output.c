#include "base/files.h"

#include "base/file_watch.h"
#include "base/timers.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct output_file {
    const fln_context *context;
    int descriptor;
    int failure;    /* the first errno value */
    bool named;     /* whether `temporary` exists */
    bool in_place;  /* a device or pipe, which cannot be replaced */
    size_t pending; /* bytes waiting in `bytes` */
    char given[PATH_MAX];
    char target[PATH_MAX]; /* `given` with links followed */
    char temporary[PATH_MAX + 64];
    char bytes[65536];
};

static void make_folders(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0777); /* a failure shows when the file is opened */
        *slash = '/';
    }
}

/* A file with no name vanishes if the process is killed; not every file system has them. */
static int open_temporary(output_file *file)
{
    const int folder_length = (int)(path_name(file->target) - file->target);
#if defined(O_TMPFILE)
    snprintf(file->temporary, sizeof file->temporary, "%.*s.", folder_length, file->target);
    const int unnamed = access("/proc/self/fd", X_OK) == 0
                            ? open(file->temporary, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666)
                            : -1;
#else
    const int unnamed = -1;
#endif
    snprintf(file->temporary, sizeof file->temporary, "%.*s.flounce-%x-%zx-%llx.tmp", folder_length,
             file->target, (unsigned)getpid(), (size_t)file,
             (unsigned long long)clock_nanoseconds());
    if (unnamed >= 0) {
        return unnamed;
    }
    const int named = open(file->temporary, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
    file->named = named >= 0;
    return named;
}

static int open_output(output_file *file)
{
    struct stat old;
    if (stat(file->given, &old) != 0) {
        memcpy(file->target, file->given, sizeof file->target);
        make_folders(file->target);
        return open_temporary(file);
    }
    if (!S_ISREG(old.st_mode)) {
        file->in_place = true;
        return open(file->given, O_WRONLY | O_CLOEXEC);
    }
    /* A read-only file is often one that is not checked out; a rename would ignore that. */
    if (access(file->given, W_OK) != 0 || !realpath(file->given, file->target)) {
        return -1;
    }
    const int descriptor = open_temporary(file);
    if (descriptor >= 0) {
        fchmod(descriptor, old.st_mode & 0777);
    }
    return descriptor;
}

static output_file *open_unasked(const fln_context *context, const char *path, fln_error *error)
{
    if (!*path || strlen(path) >= PATH_MAX) {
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
    memcpy(file->given, path, strlen(path) + 1);
    file->descriptor = open_output(file);
    if (file->descriptor < 0) {
        fail_system(error, path, "write", errno);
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

static void note_result(output_file *file, int64_t result)
{
    if (result < 0 && !file->failure) {
        file->failure = errno;
    }
}

/* A pipe with no reader, or a limit on file size, raises a signal that would end the host. */
static ssize_t write_without_signals(int descriptor, const void *bytes, size_t size)
{
    sigset_t deadly;
    sigset_t before;
    sigemptyset(&deadly);
    sigaddset(&deadly, SIGPIPE);
    sigaddset(&deadly, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &deadly, &before);
    const ssize_t count = write(descriptor, bytes, size);
    const int cause = errno;
    if (count != (ssize_t)size) {
        sigtimedwait(&deadly, NULL, &(struct timespec){0});
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = cause;
    return count;
}

static void write_through(output_file *file, const char *bytes, size_t size)
{
    while (size > 0 && !file->failure) {
        const ssize_t count = write_without_signals(file->descriptor, bytes, size);
        if (count >= 0) {
            bytes += count;
            size -= (size_t)count;
        } else if (errno != EINTR) {
            file->failure = errno;
        }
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
    note_result(file, lseek(file->descriptor, (off_t)offset, SEEK_SET));
    write_through(file, bytes, size);
    note_result(file, lseek(file->descriptor, 0, SEEK_END));
}

bool output_failed(const output_file *file)
{
    return file->failure != 0;
}

static void replace_target(output_file *file)
{
    note_result(file, fsync(file->descriptor));
    if (!file->failure && !file->named) {
        char link[64];
        snprintf(link, sizeof link, "/proc/self/fd/%d", file->descriptor);
        note_result(file, linkat(AT_FDCWD, link, AT_FDCWD, file->temporary, AT_SYMLINK_FOLLOW));
        file->named = !file->failure;
    }
    if (!file->failure) {
        note_result(file, rename(file->temporary, file->target));
        file->named = file->failure != 0;
    }
}

bool output_commit(output_file *file, fln_error *error)
{
    flush(file);
    if (!file->in_place) {
        replace_target(file);
    }
    const bool done = !file->failure || fail_system(error, file->given, "write", file->failure);
    output_abandon(file);
    return done;
}

void output_abandon(output_file *file)
{
    if (!file) {
        return;
    }
    if (file->descriptor >= 0) {
        close(file->descriptor);
    }
    if (file->named) {
        unlink(file->temporary);
    }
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
    return (access(path, W_OK) == 0 && unlink(path) == 0) ||
           fail_system(error, path, "remove", errno);
}
