/* No command writes over a file that it reads. */
#pragma once

#include "cli/cli.h"

/* Whether two paths lead to one file, through links or not. It need not exist. */
bool paths_are_one_file(const char *first, const char *second);

/* Fails if --output or --report is `input`, or a file that it names under `quoted_key`. */
bool session_spares(session *run, const char *input, const char *quoted_key);
