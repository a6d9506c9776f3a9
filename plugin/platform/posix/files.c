#include "platform/files.h"

#include "platform/path_syntax.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

_Static_assert(PATH_MAX <= PATH_BYTES, "realpath fills up to PATH_MAX bytes");

size_t path_root_length(const char *path)
{
    return path[0] == '/';
}

static file_status status_from(const struct stat *found)
{
    const file_kind kind = S_ISREG(found->st_mode)    ? FILE_REGULAR
                           : S_ISDIR(found->st_mode)  ? FILE_FOLDER
                           : S_ISFIFO(found->st_mode) ? FILE_PIPE
                                                      : FILE_DEVICE;
    return (file_status){kind, (uint64_t)found->st_size};
}

system_error path_status(const char *path, file_status *status)
{
    struct stat found;
    if (stat(path, &found) != 0) {
        return errno;
    }
    *status = status_from(&found);
    return 0;
}

bool path_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool path_is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool path_is_same_file(const char *first, const char *second)
{
    struct stat a;
    struct stat b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

bool path_is_link(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

bool path_follow(const char *path, char resolved[PATH_BYTES])
{
    return realpath(path, resolved) != NULL;
}

system_error path_remove(const char *path)
{
    return access(path, W_OK) == 0 && unlink(path) == 0 ? 0 : errno;
}

void folder_visit(const char *folder, void (*visit)(void *user, const char *name), void *user)
{
    DIR *entries = opendir(folder);
    if (!entries) {
        return;
    }
    for (const struct dirent *entry = readdir(entries); entry; entry = readdir(entries)) {
        visit(user, entry->d_name);
    }
    closedir(entries);
}

system_error handle_open(const char *path, file_handle *file, file_status *status)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        return errno;
    }
    struct stat found;
    if (fstat(descriptor, &found) != 0 || fcntl(descriptor, F_SETFL, 0) != 0) {
        const system_error code = errno;
        close(descriptor);
        return code;
    }
    *file = descriptor;
    *status = status_from(&found);
    return 0;
}

system_error handle_read(file_handle file, char *bytes, size_t wanted, size_t *got)
{
    *got = 0;
    while (*got < wanted) {
        const ssize_t count = read((int)file, bytes + *got, wanted - *got);
        if (count == 0) {
            break;
        }
        if (count < 0 && errno != EINTR) {
            return errno;
        }
        *got += count > 0 ? (size_t)count : 0;
    }
    return 0;
}

void handle_close(file_handle file)
{
    close((int)file);
}
