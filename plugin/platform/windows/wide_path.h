/* Between our paths, which are UTF-8, and those of Windows. */
#pragma once

#include "platform/files.h"
#include "platform/path_syntax.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* ERROR_DIRECTORY_NOT_SUPPORTED, which older MinGW headers lack. */
enum { ERROR_IS_FOLDER = 336 };

typedef struct wide_path {
    wchar_t text[PATH_BYTES];
} wide_path;

/* Absolute, and in the \\?\ form if it is too long for the plain one. Sets the last error. */
bool path_to_wide(const char *path, wide_path *wide);
/* With slashes, and without \\?\. False if it does not fit. */
bool path_from_wide(const wchar_t *wide, char path[PATH_BYTES]);

/* Opens a file or a folder that exists, and keeps no other program from it. */
HANDLE path_open_shared(const char *path, DWORD access);
system_error handle_write(file_handle file, const char *bytes, size_t size);
/* The last error. Windows says "access denied" of a file that is only held open; this does not. */
system_error last_error_at(const wide_path *path);
