/* Tells Flounce's own outputs from other files by their contents, whichever release wrote them. */
#pragma once

#include "base/error.h"

#include <flounce/files.h>

/* The `kinds` of a path that any output may replace, such as a missing or empty file. */
#define OUTPUT_NOTHING UINT32_MAX

/* Sets `kinds` to the FLN_OUTPUT_ kinds that the file can be: 0 if it is none, or unreadable.
 * Fails only if memory runs out. */
bool output_identify(const fln_context *context, const char *path, uint32_t *kinds,
                     fln_error *error);
