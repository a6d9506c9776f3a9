/* Reading files with a limit, and writing them whole or not at all. Errors name the file. */
#pragma once

#include "base/error.h"
#include "base/memory.h"
#include "platform/system_error.h"

/* Success is true. A failure fills `error` with "<path>: cannot <action>: <the cause>". */
bool system_succeeded(system_error code, const char *path, const char *action, fln_error *error);

/* A zero byte follows the contents. Only regular files and pipes are read. The host is told that
 * the file was read, or is missing. */
bool file_read(arena *memory, const char *path, size_t max_size, char **contents, size_t *size,
               fln_error *error);

/* The host is told of none of these three. The second reads at most `wanted` bytes, and the third
 * hands over the contents piece by piece; those two take only regular files. */
bool file_read_unreported(arena *memory, const char *path, size_t max_size, char **contents,
                          size_t *size, fln_error *error);
bool file_read_start(arena *memory, const char *path, size_t wanted, char **contents, size_t *size,
                     fln_error *error);
bool file_scan(const fln_context *context, const char *path,
               void (*take)(void *user, const char *bytes, size_t size), void *user,
               fln_error *error);

/* Buffered writing to a temporary file, which takes the place of `path` only on commit. A failed
 * write is remembered and reported by the commit. */
typedef struct output_file output_file;

/* Asks the host first, and makes missing folders. */
output_file *output_open(const fln_context *context, const char *path, fln_error *error);
void output_write(output_file *file, const void *bytes, size_t size);
/* Overwrites bytes that were written before, such as a length in a header. */
void output_patch(output_file *file, uint64_t offset, const void *bytes, size_t size);
bool output_failed(const output_file *file);
/* Both free `file`. Abandoning takes NULL. */
bool output_commit(output_file *file, fln_error *error);
void output_abandon(output_file *file);

bool file_write(const fln_context *context, const char *path, const void *bytes, size_t size,
                fln_error *error);

/* A read-only file is refused, as it is when written. */
bool file_remove(const char *path, fln_error *error);

/* What follows the last slash. */
const char *path_name(const char *path);
/* Whether `path` ends in `extension`, such as ".glb", in any case. */
bool path_has_extension(const char *path, const char *extension);
/* A copy of a path that may have been written on Windows, with slashes for its backslashes. */
char *path_with_slashes(arena *memory, const char *path);
/* `relative` as seen from the folder that holds `path`; an absolute one is kept. */
char *path_beside(arena *memory, const char *path, const char *relative);
