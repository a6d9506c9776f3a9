#include "platform/system_error.h"

#include "platform/windows/wide_path.h"

#include <stdio.h>
#include <string.h>

/* Where the system's own words would not say what to do. */
static const char *own_text(system_error code)
{
    switch (code) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
        return "No such file or directory";
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_USER_MAPPED_FILE:
        return "another program has this file open; close it there and try again";
    case ERROR_FILE_READ_ONLY:
        return "the file is read-only; check it out, or choose another name";
    case ERROR_IS_FOLDER:
        return "Is a directory";
    case ERROR_BAD_DEVICE:
        return "Windows keeps this name for a device; choose another";
    case ERROR_INVALID_NAME:
        return "Windows does not allow this name; leave out any of < > : \" | ? *";
    default:
        return NULL;
    }
}

const char *system_error_text(system_error code, char *room, size_t size)
{
    if (own_text(code)) {
        return own_text(code);
    }
    wchar_t text[512];
    DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS |
                                      FORMAT_MESSAGE_MAX_WIDTH_MASK,
                                  NULL, (DWORD)code, 0, text, ARRAYSIZE(text), NULL);
    while (length > 0 && wcschr(L" .", text[length - 1])) {
        length--;
    }
    const int used =
        WideCharToMultiByte(CP_UTF8, 0, text, (int)length, room, (int)size - 1, NULL, NULL);
    room[used] = '\0';
    if (used == 0) {
        snprintf(room, size, "Windows error %d", code);
    }
    return room;
}
