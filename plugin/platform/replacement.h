/* Atomic replacement of a file: it is written under a temporary name, and then renamed. */
#pragma once

#include "platform/files.h"

/* The members are the platform's own. */
typedef struct replacement {
    file_handle handle;
    bool named;              /* whether `temporary` exists */
    bool in_place;           /* a device or pipe, which cannot be replaced */
    char target[PATH_BYTES]; /* with links followed */
    char temporary[PATH_BYTES + 64];
} replacement;

/* Makes missing folders, and refuses a read-only file. `path` is not empty, and is shorter than
 * PATH_BYTES. Close the replacement even if this fails. */
system_error replacement_open(replacement *file, const char *path);

/* Neither raises a signal in the host. The second overwrites bytes that were written before. */
system_error replacement_append(replacement *file, const void *bytes, size_t size);
system_error replacement_patch(replacement *file, uint64_t offset, const void *bytes, size_t size);

/* Flushes the bytes to the disk, and then puts them in place. */
system_error replacement_commit(replacement *file);
/* Drops what was not committed. */
void replacement_close(replacement *file);
