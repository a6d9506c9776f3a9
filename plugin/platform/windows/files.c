#include "platform/files.h"

#include "platform/windows/wide_path.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { MOST_BYTES_AT_ONCE = 1 << 24 };

static bool is_separator(char letter)
{
    return letter == '/' || letter == '\\';
}

static bool is_drive(const char *text)
{
    return isalpha((unsigned char)text[0]) && text[1] == ':';
}

size_t path_root_length(const char *path)
{
    if (is_drive(path)) {
        return 2 + is_separator(path[2]);
    }
    if (!is_separator(path[0]) || !is_separator(path[1])) {
        return is_separator(path[0]);
    }
    /* "//server/share/", "//?/C:/" or "//?/UNC/server/share/" */
    const bool is_long_share = path[2] == '?' && is_separator(path[3]) &&
                               _strnicmp(path + 4, "UNC", 3) == 0 && is_separator(path[7]);
    size_t length = is_long_share ? strlen("//?/UNC/") : strlen("//");
    for (int part = 0; part < 2; part++) {
        length += strcspn(path + length, PATH_SEPARATORS);
        length += path[length] != '\0';
    }
    return length;
}

static system_error status_of(HANDLE file, file_status *status)
{
    BY_HANDLE_FILE_INFORMATION found;
    const DWORD type = GetFileType(file);
    if (type != FILE_TYPE_DISK) {
        *status = (file_status){type == FILE_TYPE_PIPE ? FILE_PIPE : FILE_DEVICE};
    } else if (GetFileInformationByHandle(file, &found)) {
        const bool is_folder = found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
        *status = (file_status){is_folder ? FILE_FOLDER : FILE_REGULAR,
                                (uint64_t)found.nFileSizeHigh << 32 | found.nFileSizeLow};
    } else {
        return (system_error)GetLastError();
    }
    return 0;
}

system_error path_status(const char *path, file_status *status)
{
    HANDLE file = path_open_shared(path, FILE_READ_ATTRIBUTES);
    if (file == INVALID_HANDLE_VALUE) {
        return (system_error)GetLastError();
    }
    const system_error code = status_of(file, status);
    CloseHandle(file);
    return code;
}

bool path_exists(const char *path)
{
    file_status status;
    return path_status(path, &status) == 0;
}

bool path_is_file(const char *path)
{
    file_status status = {FILE_DEVICE};
    return path_status(path, &status) == 0 && status.kind == FILE_REGULAR;
}

static bool identify(const char *path, BY_HANDLE_FILE_INFORMATION *found)
{
    HANDLE file = path_open_shared(path, FILE_READ_ATTRIBUTES);
    if (file == INVALID_HANDLE_VALUE) {
        return false;
    }
    const bool known = GetFileInformationByHandle(file, found);
    CloseHandle(file);
    return known;
}

bool path_is_same_file(const char *first, const char *second)
{
    BY_HANDLE_FILE_INFORMATION a;
    BY_HANDLE_FILE_INFORMATION b;
    return identify(first, &a) && identify(second, &b) &&
           a.dwVolumeSerialNumber == b.dwVolumeSerialNumber &&
           a.nFileIndexHigh == b.nFileIndexHigh && a.nFileIndexLow == b.nFileIndexLow;
}

/* A file that OneDrive keeps is a reparse point too, but no link. */
bool path_is_link(const char *path)
{
    wide_path wide;
    WIN32_FIND_DATAW entry;
    HANDLE search =
        path_to_wide(path, &wide) ? FindFirstFileW(wide.text, &entry) : INVALID_HANDLE_VALUE;
    if (search == INVALID_HANDLE_VALUE) {
        return false;
    }
    FindClose(search);
    return (entry.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) &&
           IsReparseTagNameSurrogate(entry.dwReserved0);
}

bool path_follow(const char *path, char resolved[PATH_BYTES])
{
    HANDLE file = path_open_shared(path, FILE_READ_ATTRIBUTES);
    if (file == INVALID_HANDLE_VALUE) {
        return false;
    }
    wide_path wide;
    const DWORD length = GetFinalPathNameByHandleW(file, wide.text, PATH_BYTES, VOLUME_NAME_DOS);
    CloseHandle(file);
    /* Some RAM disks and cloud drives cannot name their files. They have no links either. */
    const bool named = length > 0 ? length < PATH_BYTES : path_to_wide(path, &wide);
    if (!named || !path_from_wide(wide.text, resolved)) {
        return false;
    }
    const size_t end = strlen(resolved);
    if (end > path_root_length(resolved) && resolved[end - 1] == '/') {
        resolved[end - 1] = '\0';
    }
    return true;
}

system_error path_remove(const char *path)
{
    wide_path wide;
    return path_to_wide(path, &wide) && DeleteFileW(wide.text) ? 0 : last_error_at(&wide);
}

void folder_visit(const char *folder, void (*visit)(void *user, const char *name), void *user)
{
    char name[PATH_BYTES];
    wide_path pattern;
    WIN32_FIND_DATAW entry;
    snprintf(name, sizeof name, "%s/*", folder);
    HANDLE search =
        path_to_wide(name, &pattern) ? FindFirstFileW(pattern.text, &entry) : INVALID_HANDLE_VALUE;
    if (search == INVALID_HANDLE_VALUE) {
        return;
    }
    do {
        if (path_from_wide(entry.cFileName, name)) {
            visit(user, name);
        }
    } while (FindNextFileW(search, &entry));
    FindClose(search);
}

system_error handle_open(const char *path, file_handle *file, file_status *status)
{
    HANDLE opened = path_open_shared(path, GENERIC_READ);
    if (opened == INVALID_HANDLE_VALUE) {
        return (system_error)GetLastError();
    }
    const system_error code = status_of(opened, status);
    if (code != 0) {
        CloseHandle(opened);
    }
    *file = (file_handle)opened;
    return code;
}

system_error handle_read(file_handle file, char *bytes, size_t wanted, size_t *got)
{
    DWORD count = 1;
    for (*got = 0; *got < wanted && count > 0; *got += count) {
        const DWORD asked = (DWORD)min(wanted - *got, MOST_BYTES_AT_ONCE);
        if (!ReadFile((HANDLE)file, bytes + *got, asked, &count, NULL)) {
            return GetLastError() == ERROR_BROKEN_PIPE ? 0 : (system_error)GetLastError();
        }
    }
    return 0;
}

system_error handle_write(file_handle file, const char *bytes, size_t size)
{
    DWORD count = 0;
    for (size_t done = 0; done < size; done += count) {
        const DWORD offered = (DWORD)min(size - done, MOST_BYTES_AT_ONCE);
        if (!WriteFile((HANDLE)file, bytes + done, offered, &count, NULL)) {
            return (system_error)GetLastError();
        }
    }
    return 0;
}

void handle_close(file_handle file)
{
    CloseHandle((HANDLE)file);
}
