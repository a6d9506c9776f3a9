/* The warnings of many clip files, each said once. Exports of one character all have the same. */
#pragma once

#include "cli/cli.h"

#include <jansson.h>

typedef struct clip_warnings {
    json_t *files_by_text; /* for each warning, the names of the files that have it */
} clip_warnings;

/* Adds those of an asset that was loaded from `path`. */
void clip_warnings_add(const session *run, clip_warnings *warnings, const fln_asset *asset,
                       const char *path);
/* Prints them, in the order in which they first came, and frees them. */
void clip_warnings_flush(session *run, clip_warnings *warnings);
