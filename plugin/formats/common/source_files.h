/* Reads the files that a character file refers to. */
#pragma once

#include "model/source.h"

/* Reads a file that a model names, if its resolved path is below the model's folder or one of the
 * source's other folders. Backslashes separate folders too. A file that is not at its stated path
 * is looked for by its last path parts in those folders. URLs are refused. The host is told of the
 * file, and of each path that was tried in vain. */
bool source_read_outside(const source_file *source, arena *memory, const char *reference,
                         char **contents, size_t *size, fln_error *error);

/* The resolved path that source_read_outside would read; the host gets it as FLN_FILE_NAMED. NULL
 * if there is none, or if `memory` failed. */
const char *source_find_outside(const source_file *source, arena *memory, const char *reference);
