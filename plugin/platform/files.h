/* The `platform` room makes all of the plugin's system calls, with a header for each subject and a
 * subfolder for each system. This one has files and folders. Paths are UTF-8, with slashes. */
#pragma once

#include "platform/system_error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PATH_BYTES = 4096 };

typedef enum file_kind { FILE_REGULAR, FILE_FOLDER, FILE_PIPE, FILE_DEVICE } file_kind;

typedef struct file_status {
    file_kind kind;
    uint64_t size;
} file_status;

/* Links are followed. */
system_error path_status(const char *path, file_status *status);
bool path_exists(const char *path);
/* False for a folder, a device or a pipe. */
bool path_is_file(const char *path);
bool path_is_link(const char *path);
/* False if either is missing. */
bool path_is_same_file(const char *first, const char *second);
/* Absolute, with every link followed. False if nothing is there. */
bool path_follow(const char *path, char resolved[PATH_BYTES]);
/* A read-only file is refused. */
system_error path_remove(const char *path);

/* Calls `visit` with the name of each entry, in no order. A folder that cannot be read has none. */
void folder_visit(const char *folder, void (*visit)(void *user, const char *name), void *user);

typedef intptr_t file_handle;

/* Does not wait for a pipe's writer. Close the file unless this fails. */
system_error handle_open(const char *path, file_handle *file, file_status *status);
/* Stops short only at the end of the file. */
system_error handle_read(file_handle file, char *bytes, size_t wanted, size_t *got);
void handle_close(file_handle file);
