#include "platform/replacement.h"

#include "platform/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void make_folders(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0777); /* a failure shows when the file is opened */
        *slash = '/';
    }
}

static int open_temporary(replacement *file)
{
    const char *slash = strrchr(file->target, '/');
    const int folder_length = slash ? (int)(slash + 1 - file->target) : 0;
    snprintf(file->temporary, sizeof file->temporary, "%.*s.flounce-%x-%zx-%llx.tmp", folder_length,
             file->target, (unsigned)getpid(), (size_t)file,
             (unsigned long long)clock_nanoseconds());
    const int descriptor = open(file->temporary, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
    file->named = descriptor >= 0;
    return descriptor;
}

static int open_descriptor(replacement *file, const char *path)
{
    struct stat old;
    if (stat(path, &old) != 0) {
        memcpy(file->target, path, strlen(path) + 1);
        make_folders(file->target);
        return open_temporary(file);
    }
    if (!S_ISREG(old.st_mode)) {
        file->in_place = true;
        return open(path, O_WRONLY | O_CLOEXEC);
    }
    /* A read-only file is often one that is not checked out; a rename would ignore that. */
    if (access(path, W_OK) != 0 || !realpath(path, file->target)) {
        return -1;
    }
    const int descriptor = open_temporary(file);
    if (descriptor >= 0) {
        fchmod(descriptor, old.st_mode & 0777);
    }
    return descriptor;
}

system_error replacement_open(replacement *file, const char *path)
{
    *file = (replacement){0};
    file->handle = open_descriptor(file, path);
    return file->handle < 0 ? errno : 0;
}

static void discard_if_pending(int number)
{
    sigset_t signals;
    if (sigpending(&signals) == 0 && sigismember(&signals, number)) {
        sigemptyset(&signals);
        sigaddset(&signals, number);
        sigwait(&signals, &number);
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
        discard_if_pending(SIGPIPE);
        discard_if_pending(SIGXFSZ);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = cause;
    return count;
}

system_error replacement_append(replacement *file, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t count =
            write_without_signals((int)file->handle, (const char *)bytes + done, size - done);
        if (count < 0 && errno != EINTR) {
            return errno;
        }
        done += count > 0 ? (size_t)count : 0;
    }
    return 0;
}

system_error replacement_patch(replacement *file, uint64_t offset, const void *bytes, size_t size)
{
    if (lseek((int)file->handle, (off_t)offset, SEEK_SET) < 0) {
        return errno;
    }
    const system_error code = replacement_append(file, bytes, size);
    return code || lseek((int)file->handle, 0, SEEK_END) >= 0 ? code : errno;
}

system_error replacement_commit(replacement *file)
{
    if (file->in_place) {
        return 0;
    }
    if (fsync((int)file->handle) != 0) {
        return errno;
    }
    file->named = rename(file->temporary, file->target) != 0;
    return file->named ? errno : 0;
}

void replacement_close(replacement *file)
{
    if (file->handle >= 0) {
        close((int)file->handle);
    }
    if (file->named) {
        unlink(file->temporary);
    }
}
