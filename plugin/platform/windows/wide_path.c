#include "platform/windows/wide_path.h"

#include <string.h>
#include <wchar.h>

#define LONG_DRIVE L"\\\\?\\"
#define LONG_SHARE L"\\\\?\\UNC\\"

/* A folder's plain path must leave room for a file name of 12 characters. */
enum { LONGEST_PLAIN_PATH = MAX_PATH - 13, PREFIX_ROOM = 8 };

static bool starts_with(const wchar_t *text, const wchar_t *start)
{
    return wcsncmp(text, start, wcslen(start)) == 0;
}

bool path_to_wide(const char *path, wide_path *wide)
{
    wchar_t full[PATH_BYTES - PREFIX_ROOM];
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide->text, PATH_BYTES)) {
        SetLastError(ERROR_INVALID_NAME);
        return false;
    }
    const DWORD length = GetFullPathNameW(wide->text, ARRAYSIZE(full), full, NULL);
    if (length == 0 || length >= ARRAYSIZE(full)) {
        SetLastError(length ? ERROR_FILENAME_EXCED_RANGE : ERROR_PATH_NOT_FOUND);
        return false;
    }
    const bool stays = length <= LONGEST_PLAIN_PATH || starts_with(full, LONG_DRIVE) ||
                       starts_with(full, L"\\\\.\\");
    const bool is_share = !stays && starts_with(full, L"\\\\");
    wcscpy(wide->text, stays ? L"" : is_share ? LONG_SHARE : LONG_DRIVE);
    wcscat(wide->text, is_share ? full + 2 : full);
    return true;
}

bool path_from_wide(const wchar_t *wide, char path[PATH_BYTES])
{
    const bool is_share = starts_with(wide, LONG_SHARE);
    wide += is_share ? wcslen(LONG_SHARE) : starts_with(wide, LONG_DRIVE) ? wcslen(LONG_DRIVE) : 0;
    const int start = is_share ? 2 : 0;
    memset(path, '/', 2);
    if (!WideCharToMultiByte(CP_UTF8, 0, wide, -1, path + start, PATH_BYTES - start, NULL, NULL)) {
        return false;
    }
    for (char *at = path; (at = strchr(at, '\\'));) {
        *at = '/';
    }
    return true;
}

HANDLE path_open_shared(const char *path, DWORD access)
{
    wide_path wide;
    return path_to_wide(path, &wide)
               ? CreateFileW(wide.text, access,
                             FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                             OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL)
               : INVALID_HANDLE_VALUE;
}

system_error last_error_at(const wide_path *path)
{
    const DWORD code = GetLastError();
    if (code != ERROR_ACCESS_DENIED) {
        return (system_error)code;
    }
    HANDLE alone = CreateFileW(path->text, GENERIC_READ, 0, NULL, OPEN_EXISTING, 0, NULL);
    if (alone == INVALID_HANDLE_VALUE) {
        return GetLastError() == ERROR_SHARING_VIOLATION ? ERROR_SHARING_VIOLATION
                                                         : ERROR_ACCESS_DENIED;
    }
    CloseHandle(alone);
    return ERROR_ACCESS_DENIED;
}
