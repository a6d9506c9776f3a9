/* Telling the host which files are used, and checking later whether they have changed. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

#include <flounce/files.h>

/* An FLN_FILE_READ with the hash of `bytes`. It points to `path`. */
fln_file file_as_read(const char *path, const void *bytes, size_t size);

bool files_are_watched(const fln_context *context);
/* For a file that was read, missed or named. */
void file_report(const fln_context *context, const fln_file *file);
void file_report_path(const fln_context *context, const char *path, uint32_t use);
/* For FLN_FILE_WRITE and FLN_FILE_REMOVE, which the host may refuse. A NULL `path` counts as out
 * of memory. */
bool file_ask(const fln_context *context, const char *path, uint32_t use, fln_error *error);

/* The same for a write whose bytes are known. */
bool file_ask_to_write(const fln_context *context, const char *path, const void *bytes, size_t size,
                       fln_error *error);

/* The file as it is now. The host is not told. */
bool file_describe(const fln_context *context, const char *path, fln_file *file, fln_error *error);

/* As `find_changed` of the ABI. */
bool files_find_changed(const fln_context *context, const fln_file *files, uint32_t count,
                        int32_t *changed, fln_error *error);
