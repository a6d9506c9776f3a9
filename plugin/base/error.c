#include "base/error.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool fail(fln_error *error, fln_status code, const char *format, ...)
{
    /* The old message may be one of the arguments. */
    char message[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    utf8_mend(message);
    memcpy(error->message, message, strlen(message) + 1);
    error->code = code;
    error->path[0] = '\0';
    return false;
}

bool fail_memory(fln_error *error)
{
    return fail(error, FLN_ERROR_MEMORY, "out of memory");
}

bool fail_within(fln_error *error, const char *place)
{
    const char path_start = error->path[0];
    fail(error, error->code, "%s: %s", place, error->message);
    error->path[0] = path_start;
    return false;
}

bool progress_report(const fln_progress *progress, const char *stage, double fraction,
                     fln_error *error)
{
    if (progress && progress->report && progress->report(progress->user, stage, fraction) != 0) {
        return fail(error, FLN_ERROR_CANCELLED, "cancelled");
    }
    return true;
}
