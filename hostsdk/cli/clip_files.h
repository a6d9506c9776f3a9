/* The files that --clips-from names, itself, by their folder or by a pattern. */
#pragma once

#include "cli/cli.h"

typedef bool (*clip_file_visitor)(void *user, const char *path);

/* In the order given, and within a folder by name. Stops at the first visit that fails. */
bool clip_files_visit(session *run, clip_file_visitor visit, void *user);
