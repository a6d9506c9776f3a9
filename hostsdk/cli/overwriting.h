/* No command writes over a file that it reads. */
#pragma once

#include "cli/cli.h"

/* Whether two paths lead to one file, through links or not. It need not exist. */
bool paths_are_one_file(const char *first, const char *second);

/* Whether `output` is `input`, or a file that it names under `quoted_key`. */
bool output_is_read(const char *output, const char *input, const char *quoted_key);

/* Fails if --output or --report is such a file. */
bool session_spares(session *run, const char *input, const char *quoted_key);
