/* Inside the plugin a function that can fail returns false or NULL and fills an fln_error. */
#pragma once

#include <flounce/core.h>

#include <stdbool.h>
#include <stddef.h>

#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))

/* These return false, so that a failure is one statement: `return fail(error, ...)`. */
bool fail(fln_error *error, fln_status code, const char *format, ...) PRINTF_LIKE(3, 4);
bool fail_memory(fln_error *error);

/* Puts "<place>: " before the message of an error that is already set. */
bool fail_within(fln_error *error, const char *place);

/* Tells the host, if it listens. False, with FLN_ERROR_CANCELLED, if it wants to stop.
 * Call it only on the thread that entered the plugin. */
bool progress_report(const fln_progress *progress, const char *stage, double fraction,
                     fln_error *error);
