#include "platform/replacement.h"

#include "platform/clock.h"
#include "platform/windows/wide_path.h"

#include <stdio.h>
#include <string.h>

/* Virus scanners and indexers hold a new file for a moment. */
enum { RENAME_TRIES = 20, MILLISECONDS_BETWEEN_TRIES = 50 };

/* Sets `target` to the absolute path, and makes its folders. */
static bool prepare_new_file(replacement *file, const char *path)
{
    wide_path wide;
    if (!path_to_wide(path, &wide) || !path_from_wide(wide.text, file->target)) {
        return false;
    }
    char *slash = file->target + path_root_length(file->target);
    for (; (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = '\0';
        if (path_to_wide(file->target, &wide)) {
            CreateDirectoryW(wide.text, NULL); /* a failure shows when the file is opened */
        }
    }
    return true;
}

/* A read-only file is often one that is not checked out. */
static bool prepare_old_file(replacement *file, const char *path)
{
    wide_path wide;
    if (!path_follow(path, file->target) || !path_to_wide(file->target, &wide)) {
        return false;
    }
    const DWORD attributes = GetFileAttributesW(wide.text);
    SetLastError(ERROR_FILE_READ_ONLY);
    return !(attributes & FILE_ATTRIBUTE_READONLY);
}

static HANDLE open_temporary(replacement *file)
{
    const int folder_length = (int)(strrchr(file->target, '/') + 1 - file->target);
    snprintf(file->temporary, sizeof file->temporary, "%.*s.flounce-%lx-%zx-%llx.tmp",
             folder_length, file->target, GetCurrentProcessId(), (size_t)file,
             (unsigned long long)clock_nanoseconds());
    wide_path wide;
    HANDLE opened = path_to_wide(file->temporary, &wide)
                        ? CreateFileW(wide.text, GENERIC_WRITE, FILE_SHARE_READ, NULL, CREATE_NEW,
                                      FILE_ATTRIBUTE_NORMAL, NULL)
                        : INVALID_HANDLE_VALUE;
    file->named = opened != INVALID_HANDLE_VALUE;
    return opened;
}

static HANDLE open_handle(replacement *file, const char *path)
{
    file_status old;
    if (path_status(path, &old) != 0) {
        return prepare_new_file(file, path) ? open_temporary(file) : INVALID_HANDLE_VALUE;
    }
    if (old.kind == FILE_REGULAR) {
        return prepare_old_file(file, path) ? open_temporary(file) : INVALID_HANDLE_VALUE;
    }
    if (old.kind == FILE_FOLDER) {
        SetLastError(ERROR_IS_FOLDER);
        return INVALID_HANDLE_VALUE;
    }
    /* Windows 10 takes "nul.glb" for the device too, which would swallow the output. */
    const char *dot = strrchr(path, '.');
    if (old.kind == FILE_DEVICE && dot && !strpbrk(dot, PATH_SEPARATORS)) {
        SetLastError(ERROR_BAD_DEVICE);
        return INVALID_HANDLE_VALUE;
    }
    file->in_place = true;
    return path_open_shared(path, GENERIC_WRITE);
}

system_error replacement_open(replacement *file, const char *path)
{
    *file = (replacement){0};
    HANDLE opened = open_handle(file, path);
    file->handle = (file_handle)opened;
    return opened == INVALID_HANDLE_VALUE ? (system_error)GetLastError() : 0;
}

system_error replacement_append(replacement *file, const void *bytes, size_t size)
{
    return handle_write(file->handle, bytes, size);
}

static system_error seek(const replacement *file, uint64_t offset, DWORD from)
{
    const LARGE_INTEGER distance = {.QuadPart = (LONGLONG)offset};
    return SetFilePointerEx((HANDLE)file->handle, distance, NULL, from)
               ? 0
               : (system_error)GetLastError();
}

system_error replacement_patch(replacement *file, uint64_t offset, const void *bytes, size_t size)
{
    system_error code = seek(file, offset, FILE_BEGIN);
    code = code ? code : handle_write(file->handle, bytes, size);
    return code ? code : seek(file, 0, FILE_END);
}

static void close_handle(replacement *file)
{
    if ((HANDLE)file->handle != INVALID_HANDLE_VALUE) {
        CloseHandle((HANDLE)file->handle);
        file->handle = (file_handle)INVALID_HANDLE_VALUE;
    }
}

system_error replacement_commit(replacement *file)
{
    if (file->in_place) {
        return 0;
    }
    wide_path from;
    wide_path to;
    if (!FlushFileBuffers((HANDLE)file->handle) || !path_to_wide(file->temporary, &from) ||
        !path_to_wide(file->target, &to)) {
        return (system_error)GetLastError();
    }
    close_handle(file);
    for (int tries = 1; !MoveFileExW(from.text, to.text, MOVEFILE_REPLACE_EXISTING); tries++) {
        const system_error code = last_error_at(&to);
        const bool may_pass = code == ERROR_SHARING_VIOLATION || code == ERROR_ACCESS_DENIED;
        if (!may_pass || tries == RENAME_TRIES) {
            return code;
        }
        Sleep(MILLISECONDS_BETWEEN_TRIES);
    }
    file->named = false;
    return 0;
}

void replacement_close(replacement *file)
{
    close_handle(file);
    if (file->named) {
        path_remove(file->temporary);
    }
}
